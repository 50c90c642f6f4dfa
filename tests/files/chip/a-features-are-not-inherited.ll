; warplens: --chip sm_100a
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  call void @llvm.nvvm.wgmma.fence.sync.aligned() ; error: chip/unsupported
  call void @llvm.nvvm.tcgen05.fence.before.thread.sync()
  ret void
}
