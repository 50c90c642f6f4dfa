; warplens: --chip sm_101a --ptx 9.0
define void @f() {
  call void @llvm.nvvm.tcgen05.fence.before.thread.sync() ; error: chip/ptx-too-new
  ret void
}
