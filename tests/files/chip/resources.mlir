// Each target has its own limits.
gpu.module @m [#nvvm.target<chip = "sm_90a">, #nvvm.target<chip = "sm_80">] {
  gpu.func @k(%i: index, %x: f32) workgroup(%tile: memref<16384xf32, #gpu.address_space<workgroup>>) kernel { // error: chip/over-limit
    memref.store %x, %tile[%i] : memref<16384xf32, #gpu.address_space<workgroup>>
    gpu.return
  }
}
// -----
// Every module is checked.
gpu.module @first [#nvvm.target] {
  llvm.mlir.global internal @table() {addr_space = 4 : i32} : !llvm.array<20000 x i32> // error: chip/over-limit
  llvm.func @k() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 1024>, nvvm.minctasm = 2 : i32} { // warning: chip/launch-bounds
    llvm.return
  }
}
gpu.module @second [#nvvm.target<chip = "sm_80", features = "+ptx80">] {
  llvm.func @k(%table: !llvm.array<600 x f64>) attributes {nvvm.kernel} { // error: chip/ptx-too-old
    llvm.return
  }
}
// -----
// The `math` dialect calls libdevice by itself.
gpu.module @m [#nvvm.target<chip = "sm_80">] {
  llvm.func @f(%x: f32) -> f32 {
    %a = llvm.intr.exp(%x) : (f32) -> f32 // error: chip/unsupported
    %b = llvm.intr.sin(%a) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
    %c = math.exp %b : f32
    llvm.return %c : f32
  }
}
// -----
// Math is judged as it is in LLVM IR.
gpu.module @m [#nvvm.target<chip = "sm_80">] {
  llvm.func @f(%x: f32, %wide: i128, %quad: f128, %out: !llvm.ptr) {
    %quarter = llvm.mlir.constant(0.25 : f32) : f32
    %root = llvm.intr.pow(%x, %quarter) {fastmathFlags = #llvm.fastmath<fast>} : (f32, f32) -> f32
    llvm.store %root, %out : f32, !llvm.ptr
    %dead = llvm.intr.exp(%x) : (f32) -> f32
    %also_dead = llvm.fadd %dead, %dead : f32
    %large = llvm.mlir.constant(1000.0 : f32) : f32
    %overflow = llvm.intr.exp(%large) : (f32) -> f32 // error: chip/unsupported
    llvm.store %overflow, %out : f32, !llvm.ptr
    %converted = llvm.sitofp %wide : i128 to f32 // error: chip/unsupported
    llvm.store %converted, %out : f32, !llvm.ptr
    %sum = llvm.fadd %quad, %quad : f128 // error: chip/unsupported
    llvm.store %sum, %out : f128, !llvm.ptr
    llvm.return
  }
  llvm.func available_externally @inlined(%x: f32) -> f32 {
    %y = llvm.intr.exp(%x) : (f32) -> f32
    llvm.return %y : f32
  }
}
// -----
// A parameter that is passed by value counts whole.
gpu.module @m [#nvvm.target<chip = "sm_80">] {
  llvm.func ptx_kernelcc @k(%table: !llvm.ptr {llvm.byval = !llvm.array<40000 x i8>}) { // error: chip/over-limit
    llvm.return
  }
}
// -----
// A placeholder must name an operand.
gpu.module @m [#nvvm.target<chip = "sm_80">] {
  llvm.func @f(%x: i32) {
    %a = nvvm.inline_ptx "mov.u32 {$w0}, {$r0};" ro(%x : i32) -> i32
    %b = nvvm.inline_ptx "mov.u32 {$w0}, {$r3};" ro(%x : i32) -> i32 // error: chip/unsupported
    %c = nvvm.inline_ptx "mov.u32 $0, $7;" ro(%x : i32) -> i32 // error: chip/unsupported
    %d = llvm.inline_asm "mov.u32 $0, $2;", "=r,r" %x : (i32) -> i32 // error: chip/unsupported
    llvm.return
  }
}
