; Uses that look odd and break no rule.
declare void @sync() convergent

define void @break_block_keeps_the_loop_token(i1 %c) convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  br i1 %c, label %break, label %loop
break:
  call void @sync() [ "convergencectrl"(token %round) ]
  call void @sync() [ "convergencectrl"(token %all) ]
  ret void
}

define void @loop_intrinsic_outside_any_cycle() convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %next
next:
  %once = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  call void @sync() [ "convergencectrl"(token %once) ]
  ret void
}

define void @anchor_in_an_irreducible_cycle(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %here = call token @llvm.experimental.convergence.anchor()
  call void @sync() [ "convergencectrl"(token %here) ]
  br label %b
b:
  br label %a
}

define void @paths_are_not_checked_in_unreachable_blocks() {
entry:
  ret void
dead:
  call void @sync() [ "convergencectrl"(token %late) ]
  %late = call token @llvm.experimental.convergence.anchor()
  br label %dead
}

define void @no_tokens_at_all() {
  call void @sync()
  ret void
}

define void @plain_calls_may_come_first() convergent {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %all = call token @llvm.experimental.convergence.entry()
  call void @sync() [ "other"(i32 %tid), "convergencectrl"(token %all) ]
  ret void
}
