; warplens: --chip sm_80
; Both arms ended in a barrier, and a pass sank the two into the join. It kept the
; token of one arm, which the threads of the other arm never defined.
; Try this: change the barrier's token to `%launch`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @split(ptr %out, i1 %fast) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  br i1 %fast, label %quick, label %slow

quick:
  %arm = call token @llvm.experimental.convergence.anchor()
  %mask = call i32 @llvm.nvvm.activemask()
             [ "convergencectrl"(token %arm) ]
  br label %join

slow:
  %saved = load i32, ptr %out
  br label %join

join:
  %result = phi i32 [ %mask, %quick ], [ %saved, %slow ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
             [ "convergencectrl"(token %arm) ]
  store i32 %result, ptr %out
  ret void
}
