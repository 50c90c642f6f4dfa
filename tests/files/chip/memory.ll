; warplens: --chip sm_80
define void @f(ptr addrspace(1) %p, i128 %v) {
  %old = atomicrmw xchg ptr addrspace(1) %p, i128 %v monotonic ; error: chip/unsupported
  ret void
}
; -----
; warplens: --chip sm_90
define void @f(ptr addrspace(1) %p, i128 %v) {
  %old = atomicrmw xchg ptr addrspace(1) %p, i128 %v monotonic
  ret void
}
; -----
; warplens: --chip sm_90
define void @f(ptr addrspace(4) %p) {
  %old = atomicrmw fmax ptr addrspace(4) %p, float 1.0 monotonic ; error: chip/unsupported
  ret void
}
; -----
; warplens: --chip sm_90
define void @f(ptr addrspace(5) %p) {
  %old = cmpxchg ptr addrspace(5) %p, i32 0, i32 1 monotonic monotonic ; error: chip/unsupported
  ret void
}
; -----
; warplens: --chip sm_80
define ptr @f(ptr addrspace(7) %p) {
  %generic = addrspacecast ptr addrspace(7) %p to ptr ; error: chip/unsupported
  ret ptr %generic
}
; -----
; warplens: --chip sm_90
define void @f(ptr addrspace(4) %p) {
  store i32 0, ptr addrspace(4) %p ; error: chip/unsupported
  ret void
}
; -----
; warplens: --chip sm_90
define void @f(ptr %p) {
  %old = atomicrmw fadd ptr %p, <8 x half> zeroinitializer monotonic ; warning: unchecked/chip
  ret void
}
