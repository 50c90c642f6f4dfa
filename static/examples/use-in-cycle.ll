; warplens: --chip sm_80
; A block steps through time with a barrier after each step. The barrier uses the
; launch's token, which cannot tell one step from the next.
; Try this: apply the fix, which gives the loop a heart.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @simulate(ptr %cells, i32 %steps) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %cell = getelementptr float, ptr %cells, i32 %tid
  br label %step

step:
  %t = phi i32 [ 0, %entry ], [ %t.next, %step ]
  %old = load float, ptr %cell
  %new = fmul float %old, 0.5
  store float %new, ptr %cell
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
             [ "convergencectrl"(token %launch) ]
  %t.next = add i32 %t, 1
  %more = icmp ult i32 %t.next, %steps
  br i1 %more, label %step, label %done

done:
  ret void
}
