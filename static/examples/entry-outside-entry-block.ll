; warplens: --chip sm_80
; An early exit was added in front of the kernel, and pushed its entry intrinsic
; into the second block.
; Try this: move the definition of `%launch` to the top of `entry`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @vote(ptr %out, i32 %n, i1 %flag) convergent {
entry:
  %idle = icmp eq i32 %n, 0
  br i1 %idle, label %done, label %body

body:
  %launch = call token @llvm.experimental.convergence.entry()
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %flag)
             [ "convergencectrl"(token %launch) ]
  store i32 %votes, ptr %out
  br label %done

done:
  ret void
}
