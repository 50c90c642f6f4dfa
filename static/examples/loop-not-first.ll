; warplens: --chip sm_80
; A profiler put its probe at the top of the loop, above the loop intrinsic.
; Try this: move the definition of `%round` above the probe.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @poll(ptr %flag, ptr %trace) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  br label %wait

wait:
  %probe = call token @llvm.experimental.convergence.anchor()
  %active = call i32 @llvm.nvvm.activemask()
             [ "convergencectrl"(token %probe) ]
  store i32 %active, ptr %trace
  %round = call token @llvm.experimental.convergence.loop()
             [ "convergencectrl"(token %launch) ]
  %seen = load volatile i32, ptr %flag
  %set = icmp ne i32 %seen, 0
  %ready = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %set)
             [ "convergencectrl"(token %round) ]
  br i1 %ready, label %done, label %wait

done:
  ret void
}
