; warplens: --chip sm_80
; A warp drains a queue. The loop intrinsic was put in the body, after the test,
; but an iteration starts in the header.
; Try this: move the definition of `%round` to the top of `test`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @drain(ptr %queue, ptr %out) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  br label %test

test:
  %item = atomicrmw sub ptr %queue, i32 1 monotonic
  %any = icmp sgt i32 %item, 0
  br i1 %any, label %body, label %done

body:
  %round = call token @llvm.experimental.convergence.loop()
             [ "convergencectrl"(token %launch) ]
  %peers = call i32 @llvm.nvvm.activemask()
             [ "convergencectrl"(token %round) ]
  store i32 %peers, ptr %out
  br label %test

done:
  ret void
}
