; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  %result = call i32 @llvm.nvvm.shfl.down.i32(i32 %value, i32 1, i32 31) ; error: chip/unsupported
  store i32 %result, ptr %out
  ret void
}
