; Hearts, and uses of a token from outside a cycle.
declare void @sync() convergent

define void @the_wrong_use_does_not_end_the_loop_tokens_region(i1 %c) convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  call void @sync() [ "convergencectrl"(token %all) ] ; error: convergence/use-in-cycle
  call void @sync() [ "convergencectrl"(token %round) ]
  br i1 %c, label %loop, label %done
done:
  ret void
}

define void @inner_heart_skips_a_level(i1 %c) convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %outer
outer:
  %row = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  br label %inner
inner:
  %cell = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ] ; error: convergence/heart-not-header
  br i1 %c, label %inner, label %latch
latch:
  call void @sync() [ "convergencectrl"(token %row) ]
  br label %outer
}

define void @irreducible(i1 %c) convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br i1 %c, label %a, label %b
a:
  call void @sync() [ "convergencectrl"(token %all) ] ; error: convergence/use-in-cycle
  br label %b
b:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ] ; error: convergence/heart-not-header
  br label %a
}

define void @two() convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %first = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %second = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ] ; error: convergence/loop-not-first ; error: convergence/two-hearts
  br label %loop
}
