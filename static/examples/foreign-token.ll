; warplens: --chip sm_80
; A pass deleted a token's definition, and left `poison` in its uses.
; Try this: change `token poison` to `token %launch`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @pair_sum(ptr %out) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  %own = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %own, i32 1, i32 31)
             [ "convergencectrl"(token poison) ]
  %sum = add i32 %own, %other
  store i32 %sum, ptr %out
  ret void
}
