; Where the entry and loop intrinsics may stand.
define void @unmarked() {
  %all = call token @llvm.experimental.convergence.entry() ; error: convergence/entry-in-non-convergent-function
  ret void
}

define void @twice() convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  %again = call token @llvm.experimental.convergence.entry() ; error: convergence/entry-not-first
  br label %next
next:
  %late = call token @llvm.experimental.convergence.entry() ; error: convergence/entry-outside-entry-block
  ret void
}

define void @marked_by_a_group(i1 %c) #0 {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %some = call token @llvm.experimental.convergence.anchor()
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ] ; error: convergence/loop-not-first
  br i1 %c, label %loop, label %done
done:
  ret void
}

attributes #0 = { convergent }
