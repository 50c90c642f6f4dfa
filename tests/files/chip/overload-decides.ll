; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  %single = call float @llvm.nvvm.ex2.approx.f32(float 1.0)
  store float %single, ptr %out
  %brain = call bfloat @llvm.nvvm.ex2.approx.ftz.bf16(bfloat 1.0) ; error: chip/unsupported
  store bfloat %brain, ptr %out
  ret void
}
