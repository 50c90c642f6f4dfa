; warplens: --chip sm_103f
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  call void @llvm.nvvm.tcgen05.fence.before.thread.sync()
  call void @llvm.nvvm.tcgen05.shift.down.cg1(ptr addrspace(6) null) ; error: chip/unsupported
  ret void
}
