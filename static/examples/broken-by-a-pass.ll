; What LLVM 22 prints for a loop that is left in two ways:
;
;   opt poll.ll -disable-output -disable-verify -print-after-all \
;     -passes=lower-switch,mem2reg,early-cse,unify-loop-exits,dce
;
; The threads that find the flag in the same round ask for their mask together,
; so that call uses the loop's token. One pass routes all exits through a single
; block, and passes the token through a phi. Pick a pass to see what it did.

; *** IR Dump After LowerSwitchPass on poll ***
; Function Attrs: convergent
define ptx_kernel void @poll(ptr %flag, i32 %tries) #0 {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  %count = alloca i32, align 4
  store i32 0, ptr %count, align 4
  br label %loop

loop:                                             ; preds = %again, %entry
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %seen = load volatile i32, ptr %flag, align 4
  %found = icmp ne i32 %seen, 0
  br i1 %found, label %hit, label %again

again:                                            ; preds = %loop
  %i = load i32, ptr %count, align 4
  %next = add i32 %i, 1
  store i32 %next, ptr %count, align 4
  %more = icmp ult i32 %next, %tries
  br i1 %more, label %loop, label %done

hit:                                              ; preds = %loop
  %mask = call i32 @llvm.nvvm.activemask() [ "convergencectrl"(token %round) ]
  store i32 %mask, ptr %flag, align 4
  br label %done

done:                                             ; preds = %hit, %again
  ret void
}
; *** IR Dump After PromotePass on poll ***
; Function Attrs: convergent
define ptx_kernel void @poll(ptr %flag, i32 %tries) #0 {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:                                             ; preds = %again, %entry
  %count.0 = phi i32 [ 0, %entry ], [ %next, %again ]
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %seen = load volatile i32, ptr %flag, align 4
  %found = icmp ne i32 %seen, 0
  br i1 %found, label %hit, label %again

again:                                            ; preds = %loop
  %next = add i32 %count.0, 1
  %more = icmp ult i32 %next, %tries
  br i1 %more, label %loop, label %done

hit:                                              ; preds = %loop
  %mask = call i32 @llvm.nvvm.activemask() [ "convergencectrl"(token %round) ]
  store i32 %mask, ptr %flag, align 4
  br label %done

done:                                             ; preds = %hit, %again
  ret void
}
; *** IR Dump After EarlyCSEPass on poll ***
; Function Attrs: convergent
define ptx_kernel void @poll(ptr %flag, i32 %tries) #0 {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:                                             ; preds = %again, %entry
  %count.0 = phi i32 [ 0, %entry ], [ %next, %again ]
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %seen = load volatile i32, ptr %flag, align 4
  %found = icmp ne i32 %seen, 0
  br i1 %found, label %hit, label %again

again:                                            ; preds = %loop
  %next = add i32 %count.0, 1
  %more = icmp ult i32 %next, %tries
  br i1 %more, label %loop, label %done

hit:                                              ; preds = %loop
  %mask = call i32 @llvm.nvvm.activemask() [ "convergencectrl"(token %round) ]
  store i32 %mask, ptr %flag, align 4
  br label %done

done:                                             ; preds = %hit, %again
  ret void
}
; *** IR Dump After UnifyLoopExitsPass on poll ***
; Function Attrs: convergent
define ptx_kernel void @poll(ptr %flag, i32 %tries) #0 {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:                                             ; preds = %again, %entry
  %count.0 = phi i32 [ 0, %entry ], [ %next, %again ]
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %seen = load volatile i32, ptr %flag, align 4
  %found = icmp ne i32 %seen, 0
  br i1 %found, label %loop.exit.guard, label %again

again:                                            ; preds = %loop
  %next = add i32 %count.0, 1
  %more = icmp ult i32 %next, %tries
  br i1 %more, label %loop, label %loop.exit.guard

hit:                                              ; preds = %loop.exit.guard
  %mask = call i32 @llvm.nvvm.activemask() [ "convergencectrl"(token %round.moved) ]
  store i32 %mask, ptr %flag, align 4
  br label %done

done:                                             ; preds = %loop.exit.guard, %hit
  ret void

loop.exit.guard:                                  ; preds = %again, %loop
  %round.moved = phi token [ %round, %loop ], [ %round, %again ]
  %Guard.hit = phi i1 [ true, %loop ], [ false, %again ]
  br i1 %Guard.hit, label %hit, label %done
}
; *** IR Dump After DCEPass on poll ***
; Function Attrs: convergent
define ptx_kernel void @poll(ptr %flag, i32 %tries) #0 {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:                                             ; preds = %again, %entry
  %count.0 = phi i32 [ 0, %entry ], [ %next, %again ]
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %seen = load volatile i32, ptr %flag, align 4
  %found = icmp ne i32 %seen, 0
  br i1 %found, label %loop.exit.guard, label %again

again:                                            ; preds = %loop
  %next = add i32 %count.0, 1
  %more = icmp ult i32 %next, %tries
  br i1 %more, label %loop, label %loop.exit.guard

hit:                                              ; preds = %loop.exit.guard
  %mask = call i32 @llvm.nvvm.activemask() [ "convergencectrl"(token %round.moved) ]
  store i32 %mask, ptr %flag, align 4
  br label %done

done:                                             ; preds = %loop.exit.guard, %hit
  ret void

loop.exit.guard:                                  ; preds = %again, %loop
  %round.moved = phi token [ %round, %loop ], [ %round, %again ]
  %Guard.hit = phi i1 [ true, %loop ], [ false, %again ]
  br i1 %Guard.hit, label %hit, label %done
}
