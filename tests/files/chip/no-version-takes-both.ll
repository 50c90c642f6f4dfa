; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  %result = call i32 @llvm.nvvm.shfl.down.i32(i32 %value, i32 1, i32 31) ; error: chip/ptx-too-new
  store i32 %result, ptr %out
  %tile = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p0(ptr %out)
  store i32 %tile, ptr %out
  ret void
}
