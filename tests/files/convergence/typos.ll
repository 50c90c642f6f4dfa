; Broken text draws no token diagnostics of its own, and hides none elsewhere.
declare void @sync() convergent

define void @misspelt_token() convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %al) ] ; error: ir/undefined-name
  call void @sync() [ "convergencectrl"(token %round) ]
  call void @sync() [ "convergencectrl"(token %all) ] ; error: convergence/use-in-cycle
  br label %loop
}

define void @unreadable_definition() convergent {
  %all = cal token @llvm.experimental.convergence.entry() ; error: syntax/unknown-instruction
  call void @sync() [ "convergencectrl"(token %all) ]
  ret void
}

define void @misspelt_callee() convergent {
  %all = call token @llvm.experimental.convergence.entry()
  call void @snyc() [ "convergencectrl"(token %all) ] ; error: ir/undefined-name
  ret void
}
