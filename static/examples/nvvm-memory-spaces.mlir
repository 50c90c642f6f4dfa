// Address spaces: 0 is generic, 1 global, 3 shared, 4 constant and 5 local. mlir-opt accepts all of this.
module attributes {gpu.container_module} {
  gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
    llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<32 x i32>
    llvm.mlir.global external @limit(0 : i32) {addr_space = 4 : i32} : i32

    llvm.func @count(%own: !llvm.ptr<5>, %x: i32) {
      %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
      %total = llvm.atomicrmw add %tile, %x monotonic : !llvm.ptr<3>, i32

      // A cast moves no data, and no place is both shared and global.
      %global = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr<1>
      llvm.store %x, %global : i32, !llvm.ptr<1>

      // A generic pointer does not make constant memory writable.
      %limit = llvm.mlir.addressof @limit : !llvm.ptr<4>
      %generic = llvm.addrspacecast %limit : !llvm.ptr<4> to !llvm.ptr
      llvm.store %total, %generic : i32, !llvm.ptr

      // Local memory has no compare-and-swap.
      %mine = llvm.cmpxchg %own, %x, %total monotonic monotonic : !llvm.ptr<5>, i32
      llvm.return
    }
  }
}
