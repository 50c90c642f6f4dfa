; warplens: --fold
; The copies' tokens would meet in phis round the irreducible cycle, so the function stays as it is.
declare void @meet() convergent
define void @f(i1 %c) convergent { ; note: specialize/not-folded
entry:
  %top = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %top) ]
  %never = icmp eq i32 %i, 9
  br i1 %never, label %one, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %fork
fork:
  br i1 %c, label %one, label %other
one:
  br i1 %c, label %other, label %done
other:
  br label %one
done:
  call void @meet() [ "convergencectrl"(token %round) ]
  ret void
}
