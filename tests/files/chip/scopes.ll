; warplens: --chip sm_70
define i32 @f(ptr %p, i32 %x) {
  fence syncscope("block") seq_cst
  fence syncscope("cluster") seq_cst ; error: chip/unsupported
  fence syncscope("singlethread") seq_cst ; error: chip/unsupported
  %a = cmpxchg ptr %p, i32 0, i32 %x syncscope("agent") monotonic monotonic ; error: chip/unsupported
  %b = atomicrmw nand ptr %p, i32 %x syncscope("cluster") monotonic ; error: chip/unsupported
  store atomic i32 %x, ptr %p syncscope("workgroup") release, align 4 ; error: chip/unsupported
  ret i32 %b
}
; -----
; warplens: --chip sm_70
; llc drops the scope of an atomic that is one instruction, and the ordering of what is private to a thread.
define i32 @f(ptr %p, ptr addrspace(5) %own) {
  %x = load atomic i32, ptr addrspace(5) %own syncscope("agent") acquire, align 4
  %old = atomicrmw add ptr %p, i32 %x syncscope("agent") seq_cst
  ret i32 %old
}
; -----
; warplens: --chip sm_60
define i32 @f(ptr %p) {
  %x = load atomic i32, ptr %p acquire, align 4 ; error: chip/unsupported
  ret i32 %x
}
