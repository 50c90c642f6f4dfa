; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out) {
  %bit = call i32 @llvm.nvvm.flo.u.f32(float 1.0, i1 false) ; error: ir/intrinsic
  ret void
}
