// An H100 has wgmma, but code for plain sm_90 must also run on every later chip, and those do not.
// Only sm_90a has it. mlir-opt stops at the first of these ops, and passes over wgmma.mma_async.
!sums = !llvm.struct<(f32, f32, f32, f32)>

module attributes {gpu.container_module} {
  gpu.module @kernels [#nvvm.target<chip = "sm_90">] {
    llvm.func @multiply_tile(%a: i64, %b: i64, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
      %zero = llvm.mlir.zero : !sums
      nvvm.wgmma.fence.aligned
      %sums = nvvm.wgmma.mma_async %a, %b, %zero, #nvvm.shape<m = 64, n = 8, k = 16>,
          D [<f32>, #nvvm.wgmma_scale_out<one>],
          A [<f16>, #nvvm.wgmma_scale_in<one>, <row>],
          B [<f16>, #nvvm.wgmma_scale_in<one>, <col>] : !sums -> !sums
      nvvm.wgmma.commit.group.sync.aligned
      nvvm.wgmma.wait.group.sync.aligned 0
      %thread = nvvm.read.ptx.sreg.tid.x : i32
      %slot = llvm.getelementptr %out[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !sums
      llvm.store %sums, %slot : !sums, !llvm.ptr<1>
      llvm.return
    }
  }
}
