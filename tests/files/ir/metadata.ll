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
