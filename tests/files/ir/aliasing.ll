define void @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0 ; error: ir/metadata
  ret void
}
!0 = !{!"a"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !alias.scope !0 ; error: ir/metadata
  ret void
}
!0 = !{!"a"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !noalias !0 ; error: ir/metadata
  ret void
}
!0 = !{!0}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !llvm.access.group !0 ; error: ir/metadata
  ret void
}
!0 = !{i32 1}
; -----
define void @f() {
  call void @llvm.experimental.noalias.scope.decl(metadata !{}) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0
  ret void
}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"r"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !1
  ret void
}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"r"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0 ; error: ir/metadata
  ret void
}
!0 = !{!1, !1, i64 4}
!1 = !{!"int", !2, i64 0}
!2 = !{!"r"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0 ; error: ir/metadata
  ret void
}
!0 = !{!1, !1, i32 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"r"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0 ; error: ir/metadata
  ret void
}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i32 0}
!2 = !{!"r"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0 ; error: ir/metadata
  ret void
}
!0 = !{!1, !1, i64 0, i64 2}
!1 = !{!"int", !2, i64 0}
!2 = !{!"r"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0 ; error: ir/metadata
  ret void
}
!0 = !{!1, !1}
!1 = !{!"int", !2, i64 0}
!2 = !{!"r"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0 ; error: ir/metadata
  ret void
}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !1, i64 0}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !noalias !0
  ret void
}
!0 = !{!1}
!1 = !{!"a", !2}
!2 = !{!"b"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !noalias !0 ; error: ir/metadata
  ret void
}
!0 = !{!1}
!1 = !{!1, !2}
!2 = !{}
