; warplens: --chip sm_80
; A front end put the lane mask into the bundle, beside the token. The mask is an
; argument of the call; the bundle holds only the token.
; Try this: delete `, i32 %mask` from the bundle.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @sync_some(i32 %mask) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  call void @llvm.nvvm.bar.warp.sync(i32 %mask)
             [ "convergencectrl"(token %launch, i32 %mask) ]
  ret void
}
