; A wrong bundle costs one diagnostic, and none for the token that it fails to give.
declare void @sync() convergent

define void @f(i32 %n) convergent {
entry:
  %a = call token @llvm.experimental.convergence.entry()
  call void @sync() [ "convergencectrl"(token %a), "convergencectrl"(token %a) ] ; error: convergence/multiple-bundles
  call void @sync() [ "convergencectrl"(token %a, token %a) ] ; error: convergence/bundle-operand
  call void @sync() [ "convergencectrl"() ] ; error: convergence/bundle-operand
  call void @sync() [ "convergencectrl"(i32 %n) ] ; error: convergence/bundle-operand
  call void @sync() [ "convergencectrl"(token none) ] ; error: convergence/foreign-token
  %saved = call token @llvm.coro.save(ptr null)
  call void @sync() [ "convergencectrl"(token %saved) ] ; error: convergence/foreign-token
  %b = call token @llvm.experimental.convergence.anchor() [ "convergencectrl"(token %a) ] ; error: convergence/unexpected-token
  br label %next
next:
  %c = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token poison) ] ; error: convergence/foreign-token
  br label %last
last:
  %d = call token @llvm.experimental.convergence.loop() ; error: convergence/loop-without-token
  ret void
}
