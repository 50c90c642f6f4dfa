define void @f(i32 %n) {
  %a = add i32 %n, 1 ; error: ir/terminator
b:
  %y = phi i32 [ %a, %0 ]
  ret void
}
; -----
define void @f() {
  br label %b
a: ; error: ir/terminator
b:
  ret void
}
; -----
define void @f() { ; error: ir/terminator
}
; -----
define void @f() {
  br label %a
a:
  %y = add i32 1, 1
  %z = phi i32 [ 0, %0 ] ; error: ir/phi
  ret void
}
; -----
define void @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %y = phi i32 [ 0, %a ] ; error: ir/phi
  %z = phi i32 [ 1, %a ]
  ret void
}
; -----
define void @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %y = phi i32 [ 0, %a ], [ 1, %b ] ; error: ir/phi
  ret void
}
; -----
define void @f(i1 %c) {
  br i1 %c, label %a, label %a
a:
  %y = phi i32 [ 0, %0 ] ; error: ir/phi
  ret void
}
; -----
define void @f(i1 %c) {
  br i1 %c, label %a, label %a
a:
  %y = phi i32 [ 0, %0 ], [ 1, %0 ] ; error: ir/phi
  ret void
}
; -----
define void @f() {
  br label %a
a:
  %y = phi token [ none, %0 ] ; error: ir/phi
  ret void
}
; -----
define void @f() {
  %a = add i32 %a, 1 ; error: ir/dominance
  ret void
}
; -----
define void @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %y = add i32 1, 1
  br label %b
b:
  %z = phi i32 [ %y, %a ], [ %y, %0 ] ; error: ir/dominance
  ret void
}
; -----
define void @f(ptr %p) {
  br label %b
a:
  %y = add i32 1, 1
  br label %b
b:
  store i32 %y, ptr %p ; error: ir/dominance
  store i32 %y, ptr %p
  ret void
}
; -----
define i32 @f() personality ptr @f {
  %y = invoke i32 @f() to label %a unwind label %b
a:
  ret i32 %y
b:
  %e = landingpad i32 cleanup
  ret i32 %y ; error: ir/dominance
}
; -----
define void @f() personality ptr @f {
  invoke void @f() to label %a unwind label %a ; error: ir/exception-handling
a:
  ret void
}
; -----
define void @f() personality ptr @f {
  br label %a ; error: ir/exception-handling
a:
  %e = landingpad i32 cleanup
  ret void
}
; -----
define void @f() personality ptr @f {
  invoke void @f() to label %a unwind label %b
b:
  %e = landingpad i32 ; error: ir/exception-handling
  br label %a
a:
  ret void
}
; -----
@g = global ptr blockaddress(@f, %a) ; error: ir/entry-block
define void @f() {
a:
  ret void
}
