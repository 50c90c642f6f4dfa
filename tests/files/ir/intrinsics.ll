define void @f(ptr %p) {
  call void @llvm.assume(i1 true) [ "foo"(ptr %p) ] ; error: ir/intrinsic
  ret void
}
; -----
define void @f(i32 %i) {
  call void @llvm.assume(i1 true) [ "align"(i32 %i, i32 4) ] ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p, i1 %c) {
  call void @llvm.assume(i1 %c) [ "align"(ptr %p, i32 4) ] ; error: ir/intrinsic
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  %a = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %v, i64 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  %a = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %v, i64 4) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  %a = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %v, <2 x i32> undef, i64 3) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  %a = call <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32> %v, i32 3, i32 2) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  %a = call ptr @llvm.threadlocal.address.p0(ptr %p) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(float %x) {
  %a = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"foo", metadata !"fpexcept.strict") ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call i32 @llvm.smul.fix.i32(i32 1, i32 1, i32 32) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  call void @llvm.va_start(ptr %p) ; error: ir/intrinsic
  %a = call ptr @llvm.stacksave()
  %b = call ptr @llvm.frameaddress(i32 0)
  ret void
}
; -----
define void @f() {
  call void @llvm.assume(i1 true) [ "nonnull"() ] ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p) ] ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p, float %x) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, float %x) ] ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %p) ] ; error: ir/intrinsic
  ret void
}
; -----
define void @f(i1 %c) {
  call void @llvm.assume(i1 %c) [ "ignore"() ] ; error: ir/intrinsic
  ret void
}
; -----
define void @f(float %x) {
  %a = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"foo") ; error: ir/intrinsic
  ret void
}
; -----
define void @f(float %x) {
  %a = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float %x, metadata !"foo", metadata !"fpexcept.strict") ; error: ir/intrinsic
  ret void
}
; -----
define void @f(float %x) {
  %a = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.dynamic") ; error: ir/intrinsic
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  %a = call <4 x i32> @llvm.matrix.multiply.v4i32.v4i32.v4i32(<4 x i32> %v, <4 x i32> %v, i32 2, i32 3, i32 2) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call <4 x i32> @llvm.get.active.lane.mask.v4i32.i32(i32 1, i32 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call <4 x float> @llvm.stepvector() ; error: ir/intrinsic
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  %a = call <2 x i64> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %v, i64 0) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p, i32 %i, i64 %l) {
  call void @llvm.assume(i1 true) [ "ignore"(), "cold"(), "nonnull"(ptr %p), "separate_storage"(ptr %p, ptr %p), "dereferenceable"(ptr %p, i64 %l), "align"(ptr %p, i64 %l, i32 %i) ]
  ret void
}
; -----
define void @f() {
  %a = call i32 @llvm.umul.fix.i32(i32 1, i32 1, i32 32)
  ret void
}
; -----
define void @f() {
  call void @llvm.other(i32 nonnull 1) ; warning: unchecked/intrinsic ; error: ir/attribute
  ret void
}
declare void @llvm.other(i32)
