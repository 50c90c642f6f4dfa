; A token that does not dominate its use gets the token rule's code, and no ordinary dominance error.
declare void @sync() convergent

define void @other_arm(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %some = call token @llvm.experimental.convergence.anchor()
  ret void
else:
  call void @sync() [ "convergencectrl"(token %some) ] ; error: convergence/token-does-not-dominate
  ret void
}

define void @same_block() {
  call void @sync() [ "convergencectrl"(token %late) ] ; error: convergence/token-does-not-dominate
  %late = call token @llvm.experimental.convergence.anchor()
  ret void
}

define void @itself() {
entry:
  br label %loop
loop:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %round) ] ; error: convergence/token-does-not-dominate
  br label %loop
}

define void @defined_where_nothing_runs() {
entry:
  br label %join
dead:
  %never = call token @llvm.experimental.convergence.anchor()
  br label %join
join:
  call void @sync() [ "convergencectrl"(token %never) ] ; error: convergence/token-does-not-dominate
  ret void
}
