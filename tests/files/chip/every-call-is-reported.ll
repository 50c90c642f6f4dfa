; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %value, i32 -1) ; error: chip/unsupported
  call void @llvm.nvvm.nanosleep(i32 %sum)
  call void @llvm.nvvm.cp.async.wait.all() ; error: chip/unsupported
  call void @llvm.nvvm.cp.async.wait.all() ; error: chip/unsupported
  ret void
}
