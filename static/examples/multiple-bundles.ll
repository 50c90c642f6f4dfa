; warplens: --chip sm_80
; An inliner gave the caller's token to each convergent call that it copied, though
; the ballot had a token of its own.
; Try this: delete the second bundle.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @inlined(ptr %out, i1 %flag) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  %here = call token @llvm.experimental.convergence.anchor()
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %flag)
             [ "convergencectrl"(token %here), "convergencectrl"(token %launch) ]
  store i32 %votes, ptr %out
  ret void
}
