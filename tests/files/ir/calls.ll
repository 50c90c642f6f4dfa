define void @f(ptr %p) {
  call void (i32) %p() ; error: ir/call
  ret void
}
; -----
define void @f(ptr %p) {
  call amdgpu_kernel void %p() ; error: ir/call
  ret void
}
; -----
define void @f(ptr %p) {
  call void %p(token none) ; error: ir/call
  ret void
}
; -----
define void @f(ptr %p) {
  call void %p() [ "deopt"(), "deopt"() ] ; error: ir/call
  ret void
}
; -----
define void @f(ptr %p) {
  musttail call void @f(ptr %p) ; error: ir/call
  store i32 0, ptr %p
  ret void
}
; -----
define void @f(ptr %p) {
  call i32 @printf(ptr %p, i32 1) ; warning: ir/call-mismatch
  ret void
}
declare i32 @printf(ptr, ...)
; -----
define void @f() {
  call i32 @llvm.ctpop.i32(i32 1, i32 2) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(float %x) {
  call float @llvm.ctpop.f32(float %x) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(i32 %n, i64 %w) {
  call i32 @llvm.smax.i32(i32 %n, i64 %w) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(i64 %w) {
  call i64 @llvm.ctpop.i32(i64 %w) ; error: ir/intrinsic
  ret void
}
declare i32 @llvm.ctpop.i32(i32)
; -----
define void @f() {
  call i64 @llvm.nvvm.read.ptx.sreg.tid.x() ; error: ir/intrinsic
  call i64 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret void
}
declare i64 @llvm.nvvm.read.ptx.sreg.tid.x()
; -----
define void @f() {
  call { i32, i32 } @llvm.sadd.with.overflow.i32(i32 1, i32 2) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(i1 %c, i32 %n) {
  call i32 @llvm.abs.i32(i32 %n, i1 %c) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 4, i32 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  call void @llvm.nvvm.setmaxnreg.inc.sync.aligned.u32(i32 25) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  call void @llvm.nvvm.setmaxnreg.inc.sync.aligned.u32(i32 16) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  call void @llvm.lifetime.start.p0(ptr %p) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  call i8 @llvm.bswap.i8(i8 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(i32 %n, ptr %p) {
  call ptr @llvm.ptrmask.p0.i32(ptr %p, i32 %n) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  call i32 @llvm.vector.reduce.fmax(<4 x i32> %v) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  store ptr @llvm.trap, ptr %p ; error: ir/intrinsic
  ret void
}
declare void @llvm.trap()
; -----
define void @llvm.mine() { ; error: ir/intrinsic
  ret void
}
; -----
declare void @llvm.ctpop.i32(float)
; -----
define void @f() {
  call i32 asm "", ""() ; error: ir/inline-asm
  ret void
}
; -----
define void @f() {
  call i32 asm "", "=r,=r"() ; error: ir/inline-asm
  ret void
}
; -----
define void @f(i32 %n) {
  call i32 asm "", "r,=r"(i32 %n) ; error: ir/inline-asm
  ret void
}
; -----
define void @f(i32 %n) {
  call void asm "", "r,r"(i32 %n) ; error: ir/inline-asm
  ret void
}
; -----
define void @f(i32 %n) {
  call void asm "", "r,,r"(i32 %n, i32 %n) ; error: ir/inline-asm
  ret void
}
; -----
define void @f(i32 %n) {
  call void asm "", "0"(i32 %n) ; error: ir/inline-asm
  ret void
}
; -----
define void @f(ptr %p) {
  call void asm "", "*m"(ptr %p) ; error: ir/inline-asm
  ret void
}
