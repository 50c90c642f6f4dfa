define void @f(i64 %w) {
  %a = load i32, i64 %w ; error: ir/operand
  ret void
}
; -----
define void @f(ptr %p) {
  %a = load %t, ptr %p ; error: ir/memory-access
  ret void
}
%t = type opaque
; -----
define void @f() {
  %a = alloca token ; error: ir/memory-access
  ret void
}
; -----
define void @f(float %x) {
  %a = alloca i8, float %x ; error: ir/operand
  ret void
}
; -----
define void @f(ptr %p) {
  %a = load atomic i32, ptr %p acquire ; error: ir/memory-access
  ret void
}
; -----
define void @f(ptr %p) {
  %a = load atomic i24, ptr %p acquire, align 4 ; error: ir/memory-access
  ret void
}
; -----
define void @f(ptr %p) {
  store atomic i32 0, ptr %p acquire, align 4 ; error: ir/memory-access
  ret void
}
; -----
define void @f(ptr %p) {
  store atomic { i32 } undef, ptr %p release, align 4 ; error: ir/memory-access
  ret void
}
; -----
define void @f() {
  fence monotonic ; error: ir/memory-access
  ret void
}
; -----
define void @f(float %x, ptr %p) {
  %a = cmpxchg ptr %p, float %x, float %x seq_cst seq_cst ; error: ir/memory-access
  ret void
}
; -----
define void @f(ptr %p) {
  %a = cmpxchg ptr %p, i32 0, i32 1 seq_cst release ; error: ir/memory-access
  ret void
}
; -----
define void @f(ptr %p) {
  %a = cmpxchg ptr %p, i32 0, i64 1 seq_cst seq_cst ; error: ir/type-mismatch
  ret void
}
; -----
define void @f(float %x, ptr %p) {
  %a = atomicrmw add ptr %p, float %x monotonic ; error: ir/memory-access
  ret void
}
; -----
define void @f(ptr %p) {
  %a = atomicrmw fadd ptr %p, i32 1 monotonic ; error: ir/memory-access
  ret void
}
; -----
define void @f(ptr %p) {
  %a = atomicrmw xchg ptr %p, i1 true monotonic ; error: ir/memory-access
  ret void
}
; -----
target triple = "amdgcn-amd-amdhsa"
define void @f() {
  %a = alloca i32 ; error: ir/memory-access
  ret void
}
; -----
define void @f(ptr %p) {
  %a = load atomic <4 x i32>, ptr %p acquire, align 16
  %b = atomicrmw fadd ptr %p, <2 x half> undef monotonic
  ret void
}
; -----
define void @f(ptr %p) {
  %a = getelementptr %T, ptr %p ; error: ir/memory-access
  ret void
}
%T = type opaque
