; warplens: --chip sm_70
define ptx_kernel void @kernel(ptr %out, i32 %value) {
  call void @llvm.nvvm.cp.async.wait.all() ; error: chip/unsupported
  ret void
}
