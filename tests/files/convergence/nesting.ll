; A use of an outer token ends an inner region on every path that goes on from it.
declare void @sync() convergent

define void @on_one_path(i1 %c) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  %inner = call token @llvm.experimental.convergence.anchor()
  br i1 %c, label %then, label %else
then:
  call void @sync() [ "convergencectrl"(token %outer) ]
  br label %join
else:
  call void @sync() [ "convergencectrl"(token %inner) ]
  br label %join
join:
  call void @sync() [ "convergencectrl"(token %inner) ] ; error: convergence/not-well-nested
  call void @sync() [ "convergencectrl"(token %outer) ]
  ret void
}

define void @a_heart_is_a_use_too(i1 %c) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  %inner = call token @llvm.experimental.convergence.anchor()
  br label %loop
loop:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  br i1 %c, label %loop, label %done
done:
  call void @sync() [ "convergencectrl"(token %inner) ] ; error: convergence/not-well-nested
  ret void
}
