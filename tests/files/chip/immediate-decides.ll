; warplens: --chip sm_90a
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  call void @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.1d(ptr addrspace(7) null, ptr addrspace(3) null, ptr %out, i32 0, i16 0, i64 0, i1 false, i1 false, i32 0)
  call void @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.1d(ptr addrspace(7) null, ptr addrspace(3) null, ptr %out, i32 0, i16 0, i64 0, i1 false, i1 false, i32 2) ; error: chip/unsupported
  ret void
}
