; warplens: --chip sm_80
; A pass that knows nothing of tokens added a barrier to a kernel that uses them.
; Try this: give the barrier the same bundle as the shuffle.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @broadcast(ptr %data) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %data, i32 %tid
  %own = load i32, ptr %slot
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %first = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %own, i32 0, i32 31)
             [ "convergencectrl"(token %launch) ]
  store i32 %first, ptr %slot
  ret void
}
