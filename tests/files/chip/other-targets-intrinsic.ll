; warplens: --chip sm_70
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  %id = call i32 @llvm.amdgcn.workitem.id.x() ; error: chip/unsupported
  store i32 %id, ptr %out
  ret void
}
