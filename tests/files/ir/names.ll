define void @f(i32 %n, ptr %p) {
  %sun = add i32 %n, 1
  %a = add i32 %sum, %sum ; error: ir/undefined-name
  store i32 %sum, ptr %p
  ret void
}
; -----
define void @f() {
  br label %exti ; error: ir/undefined-name
exit:
  %a = phi i32 [ 0, %0 ]
  ret void
}
; -----
define void @f(i1 %c, ptr %p) {
  br i1 %c, label %a, label %b
a:
  %y = add i32 1, 1
  br label %b
b:
  %y = add i32 2, 2 ; error: ir/redefined-name
  store i32 %y, ptr %p
  ret void
}
; -----
define void @f() {
  br label %a
a:
  br label %b
a: ; error: ir/redefined-name
  br label %b
b:
  ret void
}
; -----
define void @f(i32 %n) {
  br label %n ; error: ir/type-mismatch
  ret void
}
; -----
define void @f(ptr %p) {
  br label %a
a:
  store i32 %a, ptr %p ; error: ir/type-mismatch
  ret void
}
; -----
define void @f() {
  %a = alloca %missing ; error: ir/undefined-name
  %b = getelementptr %missing, ptr %a, i32 0, i32 3
  ret void
}
; -----
define void @f(ptr %p) {
  store i32 0, ptr %p, !note !3 ; error: ir/undefined-name
  ret void
}
; -----
define void @f() {
  %5 = add i32 1, 1
  %2 = add i32 1, 1 ; error: ir/numbering
  %3 = add i32 %2, %5
  ret void
}
; -----
define void @f() {
  %r = call void @f() ; error: ir/type-mismatch
  ret void
}
; -----
define void @f() {
  call void @llvm.nvvm.barier0() ; error: ir/undefined-name
  ret void
}
; -----
declare void @f()
declare void @f() ; error: ir/redefined-name
; -----
declare void @f(i32 %a, i32 %a) ; error: ir/redefined-name
; -----
%t = type {}
%t = type {} ; error: ir/redefined-name
; -----
!0 = !{}
!0 = !{} ; error: ir/redefined-name
; -----
@1 = global i8 0
@0 = global i8 0 ; error: ir/numbering
; -----
@g = global i8 0, comdat($c) ; error: ir/undefined-name
; -----
@g = global ptr blockaddress(@f, %b) ; error: ir/undefined-name
define void @f() {
  ret void
}
