; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  %bit = call i32 @llvm.nvvm.flo.u.i8(i8 1, i1 false) ; warning: unchecked/chip
  store i32 %bit, ptr %out
  ret void
}
