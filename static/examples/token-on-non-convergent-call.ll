; warplens: --chip sm_80
; `@block_sum` synchronizes the block, but its declaration does not say `convergent`.
; So its token has no effect, and the optimizer may move the call into a branch.
; Try this: add `convergent` to the declaration. Removing the bundle only hides it.
target triple = "nvptx64-nvidia-cuda"

declare float @block_sum(float)

define ptx_kernel void @total(ptr %data) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr float, ptr %data, i32 %tid
  %own = load float, ptr %slot
  %sum = call float @block_sum(float %own)
             [ "convergencectrl"(token %launch) ]
  store float %sum, ptr %slot
  ret void
}
