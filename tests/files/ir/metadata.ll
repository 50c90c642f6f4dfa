define void @f(ptr %p) {
  %a = load i32, ptr %p, !range !{i32 4, i32 4} ; error: ir/metadata
  ret void
}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !nonnull !{} ; error: ir/metadata
  ret void
}
; -----
define void @f(i32 %n) {
  %a = add i32 %n, 1, !fpmath !{float 1.0} ; error: ir/metadata
  ret void
}
; -----
define void @f(i32 %n) {
  %a = add i32 %n, 1, !tbaa !{} ; error: ir/metadata
  ret void
}
; -----
define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !{!"branch_weights", i32 1} ; error: ir/metadata
a:
  ret void
}
; -----
!0 = !DIFile(filename: "a") ; error: ir/metadata
; -----
!0 = !DIFile(filename: "a", directroy: "b") ; error: ir/metadata
; -----
!0 = !DIAssignID() ; error: ir/metadata
; -----
!llvm.module.flags = !{!0, !0} ; error: ir/metadata
!0 = !{i32 1, !"key", i32 1}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !range !0 ; error: ir/metadata
  ret void
}
!0 = !{i32 0, i32 5, i32 3, i32 9}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !range !0 ; error: ir/metadata
  ret void
}
!0 = !{i32 0, i32 5, i32 5, i32 9}
; -----
define void @f() {
  %a = add i32 1, 2, !mmra !0 ; error: ir/metadata
  ret void
}
!0 = !{!"a", !"b"}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !mmra !0 ; error: ir/metadata
  ret void
}
!0 = !{!"a"}
; -----
define void @f() {
  %a = add i32 1, 2, !annotation !0 ; error: ir/metadata
  ret void
}
!0 = !{}
; -----
define void @f(float %x) {
  %a = fdiv float %x, %x, !fpmath !0 ; error: ir/metadata
  ret void
}
!0 = !{double 2.5}
; -----
define void @f(float %x) {
  %a = fdiv float %x, %x, !fpmath !0 ; error: ir/metadata
  ret void
}
!0 = !{float 0.0}
; -----
define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !0 ; error: ir/metadata
a:
  ret void
}
!0 = !{!"foo", i32 1}
; -----
!llvm.module.flags = !{!0} ; error: ir/metadata
!0 = !{i32 1, !"wchar_size", !"a"}
; -----
!llvm.module.flags = !{!0} ; error: ir/metadata
!0 = !{i32 7, !"a", !"a"}
; -----
!llvm.module.flags = !{!0} ; error: ir/metadata
!0 = !{i32 5, !"a", i32 1}
; -----
define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !0 ; error: ir/metadata
a:
  ret void
}
!0 = !{!"branch_weights", i32 1, float 1.0}
; -----
define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !0 ; error: ir/metadata
a:
  ret void
}
!0 = !{!"VP", i32 1, i64 1}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !range !0 ; error: ir/metadata
  ret void
}
!0 = !{i32 0, i32 5, i32 7, i32 0}
; -----
define void @f(ptr %p) {
  %a = load i32, ptr %p, !range !0
  ret void
}
!0 = !{i32 0, i32 5, i32 7, i32 -1}
; -----
define void @f() {
  call void @g(i32 1), !nonnull !{} ; error: ir/metadata
  ret void
}
declare void @g()
