; warplens: --chip sm_80
; A profiler put its probe at the top of the kernel, above the entry intrinsic.
; Try this: move the definition of `%launch` above the probe.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @traced(ptr %trace) convergent {
entry:
  %probe = call token @llvm.experimental.convergence.anchor()
  %active = call i32 @llvm.nvvm.activemask()
             [ "convergencectrl"(token %probe) ]
  store i32 %active, ptr %trace
  %launch = call token @llvm.experimental.convergence.entry()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
             [ "convergencectrl"(token %launch) ]
  ret void
}
