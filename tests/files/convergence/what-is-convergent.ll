; A call is convergent by its own attribute, by its callee's, or as an intrinsic, whatever the declaration says.
declare void @plain()
declare void @llvm.nvvm.bar.warp.sync(i32)

declare void @sync() convergent

define void @f(ptr %callee) convergent {
  call void @sync() ; error: convergence/mixed-control
  %all = call token @llvm.experimental.convergence.entry() ; error: convergence/entry-not-first
  call void @plain()
  call void @plain() convergent ; error: convergence/mixed-control
  call void @plain() convergent [ "convergencectrl"(token %all) ]
  call void @plain() [ "convergencectrl"(token %all) ] ; warning: convergence/token-on-non-convergent-call
  call void @llvm.nvvm.bar.warp.sync(i32 -1) ; error: convergence/mixed-control
  call void @llvm.amdgcn.s.barrier() ; error: convergence/mixed-control
  call void %callee()
  call void %callee() convergent ; error: convergence/mixed-control
  call void asm sideeffect "bar.sync 0;", ""() convergent ; error: convergence/mixed-control
  ret void
}
