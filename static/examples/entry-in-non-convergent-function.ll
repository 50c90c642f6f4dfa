; warplens: --chip sm_80
; This helper swaps values between neighbouring threads, so it matters which threads
; call it together. Without `convergent`, the optimizer is free to change that.
; Try this: add `convergent` after the parameters.
target triple = "nvptx64-nvidia-cuda"

define i32 @swap_with_neighbour(i32 %own) {
entry:
  %callers = call token @llvm.experimental.convergence.entry()
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %own, i32 1, i32 31)
             [ "convergencectrl"(token %callers) ]
  ret i32 %other
}
