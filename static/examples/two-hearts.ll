; warplens: --chip sm_80
; Two loops were fused into one, and each brought its own loop intrinsic.
; Try this: delete `%second`, and let the barrier use `%first`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @fused(ptr %out, i32 %n) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %first = call token @llvm.experimental.convergence.loop()
             [ "convergencectrl"(token %launch) ]
  %peers = call i32 @llvm.nvvm.activemask()
             [ "convergencectrl"(token %first) ]
  store i32 %peers, ptr %out
  %second = call token @llvm.experimental.convergence.loop()
             [ "convergencectrl"(token %launch) ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
             [ "convergencectrl"(token %second) ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
