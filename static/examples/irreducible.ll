; warplens: --chip sm_80
; A resumable worker jumps into the middle of its loop, so the cycle has two entries.
; Such a cycle can have no heart. An anchor takes whichever threads are there.
; Try this: make `entry` branch to `fetch` either way, and the cycle is a plain loop.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @worker(ptr %queue, ptr %log, i1 %resume) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  br i1 %resume, label %work, label %fetch

fetch:
  %left = atomicrmw sub ptr %queue, i32 1 monotonic
  %empty = icmp slt i32 %left, 1
  br i1 %empty, label %done, label %work

work:
  %here = call token @llvm.experimental.convergence.anchor()
  %busy = call i32 @llvm.nvvm.activemask()
             [ "convergencectrl"(token %here) ]
  store i32 %busy, ptr %log
  br label %fetch

done:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
             [ "convergencectrl"(token %launch) ]
  ret void
}
