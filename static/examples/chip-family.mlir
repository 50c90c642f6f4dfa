// sm_100f is a family: its code runs on a B200 (sm_100) and on a B300 (sm_103).
// The family shares tensor memory, but tcgen05.shift is only for single chips, whose names end in `a`.
module attributes {gpu.container_module} {
  gpu.module @kernels [#nvvm.target<chip = "sm_100f">] {
    llvm.mlir.global internal @slot() {addr_space = 3 : i32} : !llvm.ptr<6>

    llvm.func @shift_rows() attributes {nvvm.kernel} {
      %columns = llvm.mlir.constant(32 : i32) : i32
      %slot = llvm.mlir.addressof @slot : !llvm.ptr<3>
      nvvm.tcgen05.alloc %slot, %columns : !llvm.ptr<3>, i32
      nvvm.barrier
      %tile = llvm.load %slot : !llvm.ptr<3> -> !llvm.ptr<6>
      nvvm.tcgen05.shift %tile : !llvm.ptr<6>
      nvvm.tcgen05.dealloc %tile, %columns : !llvm.ptr<6>, i32
      llvm.return
    }
  }
}
