; warplens: --chip sm_80
; A warp waits until one of its threads sees a flag. The loop was cloned by a pass
; that dropped the loop intrinsic's bundle.
; Try this: add `[ "convergencectrl"(token %launch) ]` to the loop intrinsic.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @poll(ptr %flag) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  br label %wait

wait:
  %round = call token @llvm.experimental.convergence.loop()
  %seen = load volatile i32, ptr %flag
  %set = icmp ne i32 %seen, 0
  %ready = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %set)
             [ "convergencectrl"(token %round) ]
  br i1 %ready, label %done, label %wait

done:
  ret void
}
