// mlir-opt accepts this for an A100. llc then stops with "Cannot select".
// MLIR declares no chip for these ops, and an arrival needs sm_90 only when it has a count.
module attributes {gpu.container_module} {
  gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
    llvm.func @arrive_for_warp(%barrier: !llvm.ptr<3>) {
      %leader = nvvm.elect.sync -> i1
      llvm.cond_br %leader, ^arrive, ^done
    ^arrive:
      %lanes = llvm.mlir.constant(32 : i32) : i32
      %state = nvvm.mbarrier.arrive %barrier, %lanes : !llvm.ptr<3> -> i64
      llvm.br ^done
    ^done:
      llvm.return
    }

    llvm.func @arrive_alone(%barrier: !llvm.ptr<3>) {
      %state = nvvm.mbarrier.arrive %barrier : !llvm.ptr<3> -> i64
      llvm.return
    }
  }
}
