func.func @f(%n: index, %i: i32, %f: f32, %a: memref<4xf32>, %d: memref<?xf32>, %h: memref<16x16xf16>, %A: !gpu.mma_matrix<16x16xf16, "AOp">, %B: !gpu.mma_matrix<16x16xf16, "BOp">, %C: !gpu.mma_matrix<16x16xf16, "COp">, %v: vector<1xf32>) {
  %r0 = gpu.alloc(%n) : memref<?xf32>
  gpu.memcpy %a, %d : memref<4xf32>, memref<?xf32>
  %r2 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
  %r3 = gpu.all_reduce xor %i {} : (i32) -> i32
  %r4 = gpu.all_reduce %f {
  ^a(%x: f32, %y: f32):
    gpu.yield %x : f32
  } : (f32) -> f32
  %r5 = gpu.subgroup_reduce maxnumf %f cluster(size = 4, stride = 2) : (f32) -> f32
  %r6:2 = gpu.rotate %f, 1, 16 : f32
  %r7 = gpu.subgroup_mma_load_matrix %h[%n, %n] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
  %r8 = gpu.subgroup_mma_compute %A, %B, %C : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  %r9 = gpu.warp_execute_on_lane_0(%n)[32] args(%v : vector<1xf32>) -> (vector<1xf32>) {
  ^a(%w: vector<32xf32>):
    gpu.yield %w : vector<32xf32>
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) workgroup(%w : memref<4xf32, #gpu.address_space<workgroup>>) {
    gpu.terminator
  }
  return
}

// -----

func.func @f() {
  %r = gpu.alloc() : memref<?xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%a: memref<4xf32>, %e: memref<8xf32>) {
  gpu.memcpy %a, %e : memref<4xf32>, memref<8xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%a: memref<4xf32>, %h: memref<16x16xf16>) {
  gpu.memcpy %a, %h : memref<4xf32>, memref<16x16xf16> // error: ir/type-mismatch
  return
}

// -----

func.func @f() {
  %r = gpu.dynamic_shared_memory : memref<?xi8> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%f: f32) {
  %r = gpu.all_reduce xor %f {} : (f32) -> f32 // error: ir/operand
  return
}

// -----

func.func @f(%f: f32) {
  %r = gpu.all_reduce %f {} : (f32) -> f32 // error: ir/op-rule
  return
}

// -----

func.func @f(%f: f32) {
  %r = gpu.all_reduce %f { // error: ir/type-mismatch
  ^a(%x: f32):
    gpu.yield %x : f32
  } : (f32) -> f32
  return
}

// -----

func.func @f(%f: f32) {
  %r = gpu.all_reduce %f {
  ^a(%x: f32, %y: f32):
    gpu.yield // error: ir/type-mismatch
  } : (f32) -> f32
  return
}

// -----

func.func @f(%i: i32) {
  %r = gpu.subgroup_reduce maxnumf %i : (i32) -> i32 // error: ir/operand
  return
}

// -----

func.func @f(%i: i32) {
  %r = gpu.subgroup_reduce add %i cluster(size = 3) : (i32) -> i32 // error: ir/op-rule
  return
}

// -----

func.func @f(%i: i32) {
  %r = gpu.subgroup_reduce add %i {cluster_stride = 2 : i32} : (i32) -> i32 // error: ir/op-rule
  return
}

// -----

func.func @f(%f: f32) {
  %r:2 = gpu.rotate %f, 16, 16 : f32 // error: ir/op-rule
  return
}

// -----

func.func @f(%f: f32) {
  %r = gpu.subgroup_broadcast %f, specific_lane : f32 // error: ir/op-rule
  return
}

// -----

func.func @f(%n: index, %t: memref<16x16xf16, strided<[1, 16]>>) {
  %r = gpu.subgroup_mma_load_matrix %t[%n, %n] {leadDimension = 16 : index} : memref<16x16xf16, strided<[1, 16]>> -> !gpu.mma_matrix<16x16xf16, "AOp"> // error: ir/op-rule
  return
}

// -----

func.func @f(%n: index, %h: memref<16x16xf16>, %A: !gpu.mma_matrix<16x16xf16, "AOp">) {
  gpu.subgroup_mma_store_matrix %A, %h[%n, %n] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "AOp">, memref<16x16xf16> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%A: !gpu.mma_matrix<16x16xf16, "AOp">, %B: !gpu.mma_matrix<16x16xf16, "BOp">, %D: !gpu.mma_matrix<16x8xf16, "COp">) {
  %r = gpu.subgroup_mma_compute %A, %B, %D : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x8xf16, "COp"> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%n: index, %v: vector<1xf32>) {
  %r = gpu.warp_execute_on_lane_0(%n)[32] args(%v : vector<1xf32>) -> (vector<2xf32>) { // error: ir/type-mismatch
  ^a(%w: vector<32xf32>):
    gpu.yield %w : vector<32xf32>
  }
  return
}

// -----

func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) private(%w : memref<4xf32, #gpu.address_space<workgroup>>) { // error: ir/type-mismatch
    gpu.terminator
  }
  return
}

// -----

func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    llvm.unreachable // error: ir/terminator
  }
  return
}

// -----

gpu.module @m {
  gpu.func @k(%i: i32) -> i32 kernel { // error: ir/op-rule
    gpu.return %i : i32
  }
}

// -----

gpu.module @m {
  gpu.func @k(%i: i32) -> f32 {
    gpu.return %i : i32 // error: ir/type-mismatch
  }
}

// -----

gpu.module @m {
  gpu.func @k() workgroup(%w : i32) { // error: ir/type-mismatch
    gpu.return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%n: index) kernel {
      gpu.return
    }
  }
  func.func @f(%n: index, %i: i32) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

module {
  gpu.module @m {
    gpu.func @k(%n: index) kernel {
      gpu.return
    }
  }
  func.func @f(%n: index, %i: i32) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index) // error: ir/op-rule
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%n: index) {
      gpu.return
    }
  }
  func.func @f(%n: index, %i: i32) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index) // error: ir/symbol
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%n: index) kernel {
      gpu.return
    }
  }
  func.func @f(%n: index, %i: i32) {
    gpu.launch_func @m::@other blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index) // error: ir/symbol
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%n: index) kernel {
      gpu.return
    }
  }
  func.func @f(%n: index, %i: i32) {
    gpu.launch_func @other::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index) // error: ir/symbol
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%n: index) kernel {
      gpu.return
    }
  }
  func.func @f(%n: index, %i: i32) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%i : i32) // error: ir/type-mismatch
    return
  }
}
