; warplens: --chip sm_80 --compare sm_52
; y[i] = a * x[i] + y[i] in half precision, and a running total as a double.
; sm_52 has no half arithmetic and no atomic add of doubles. It goes through
; floats for the one, and loops on a compare-and-swap for the other.
; Try this: compare with sm_60, then change each half to bfloat.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @axpy(half %a, ptr addrspace(1) %x, ptr addrspace(1) %y, ptr addrspace(1) %total) {
entry:
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x.at = getelementptr half, ptr addrspace(1) %x, i32 %i
  %y.at = getelementptr half, ptr addrspace(1) %y, i32 %i
  %x.old = load half, ptr addrspace(1) %x.at
  %y.old = load half, ptr addrspace(1) %y.at
  %scaled = fmul half %a, %x.old
  %y.new = fadd half %scaled, %y.old
  store half %y.new, ptr addrspace(1) %y.at
  %wide = fpext half %y.new to double
  %before = atomicrmw fadd ptr addrspace(1) %total, double %wide monotonic
  ret void
}
