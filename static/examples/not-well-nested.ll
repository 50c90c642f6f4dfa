; warplens: --chip sm_80
; A scheduler moved the barrier up, into the middle of an inlined helper that counts
; the threads at hand. Now the regions of `%launch` and `%here` overlap.
; Try this: move the barrier back down, below the ballot.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @count(ptr %out, i1 %flag) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  %here = call token @llvm.experimental.convergence.anchor()
  %mask = call i32 @llvm.nvvm.activemask()
             [ "convergencectrl"(token %here) ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
             [ "convergencectrl"(token %launch) ]
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %flag)
             [ "convergencectrl"(token %here) ]
  store i32 %votes, ptr %out
  ret void
}
