define void @f(ptr %p) {
  %a = call i32 @llvm.amdgcn.atomic.csub.i32.p0(ptr %p, i32 1)
  ret void
}
; -----
define void @f() {
  %a = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x64.iu8.v8i32.v8i32(i1 0, <8 x i32> undef, i1 0, <8 x i32> undef, <8 x i32> undef, i1 0, i1 0)
  ret void
}
; -----
define void @f() {
  %a = call <8 x i32> @llvm.amdgcn.swmmac.i32.16x16x128.iu8.v8i32.v8i32.v16i32.i64(i1 0, <8 x i32> undef, i1 0, <16 x i32> undef, <8 x i32> undef, i64 0, i1 0, i1 0)
  ret void
}
; -----
define void @f() {
  %a = call i32 @llvm.x86.sse41.ptestc(<4 x float> undef, <4 x float> undef) ; warning: unchecked/intrinsic
  ret void
}
declare i32 @llvm.x86.sse41.ptestc(<4 x float>, <4 x float>)
; -----
define void @f(ptr %p) {
  %a = call i64 @llvm.x86.rdtscp(ptr %p) ; warning: unchecked/intrinsic
  ret void
}
declare i64 @llvm.x86.rdtscp(ptr)
; -----
define void @f() {
  %a = call <4 x float> @llvm.x86.sse41.insertps(<4 x float> undef, <4 x float> undef, i32 1) ; warning: unchecked/intrinsic
  ret void
}
declare <4 x float> @llvm.x86.sse41.insertps(<4 x float>, <4 x float>, i32)
; -----
define void @f(<4 x i32> %v) {
  %a = call <4 x i32> @llvm.x86.avx512.vpdpbusd.128(<4 x i32> %v, <4 x i32> %v, <4 x i32> %v) ; warning: unchecked/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call i8 @llvm.x86.avx512.mask.cmp.ps.256(<8 x float> undef, <8 x float> undef, i32 1, i8 1) ; warning: unchecked/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  call void @llvm.dbg.declare(metadata ptr %p, metadata !0)
  ret void
}
declare void @llvm.dbg.declare(metadata, metadata)
!0 = !{}
; -----
define void @f(<4 x i32> %v) {
  %a = call <4 x i32> @llvm.experimental.vector.partial.reduce.add.v4i32.v4i32(<4 x i32> %v, <4 x i32> %v)
  ret void
}
; -----
define void @""() {
  ret void
}
define void @1() {
  call void @0()
  ret void
}
; -----
define void @""() {
  ret void
}
define void @""() {
  ret void
}
; -----
define void @f(i32 %"") {
  %"" = add i32 %0, 1
  ret void
}
; -----
target triple = "arm-none-eabi"
define void @f(ptr %p) {
  %a = call ptr @llvm.ptrmask(ptr %p, i32 1)
  ret void
}
; -----
define void @f(ptr %p) {
  %a = getelementptr inbounds inbounds i8, ptr %p, i32 1
  ret void
}
; -----
define void @f(i32 %i) {
  %a = va_arg i32 %i, i32
  ret void
}
; -----
!0 = !DIBasicType(name: "a", size: u0x10)
; -----
!0 = !DIEnumerator(name: "a", value: u0x10, isUnsigned: true)
; -----
define void @g() {
  ret void
}
declare void @h(ptr %"", ptr %"")
; -----
!0 = !DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed, u0x10)
; -----
; Behind a typed pointer, a struct may come later.
%Callback = type { void (%T*)* }
%T = type { i8 }
