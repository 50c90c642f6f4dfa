define void @f(i32 %n, ptr %p) {
  %a = add i64 %n, %n ; error: ir/type-mismatch
  store i32 %a, ptr %p
  ret void
}
; -----
define void @f(ptr %p) {
  %a = load i64, ptr %p
  %b = add i32 %a, 1 ; error: ir/type-mismatch
  %d = add i32 %a, %b
  ret void
}
; -----
define void @f(i32 %n, ptr %p) {
  %a = zext i32 %n to i1 ; error: ir/cast
  store i64 %a, ptr %p
  ret void
}
; -----
define void @f() {
  store i32 0, ptr @g ; error: ir/type-mismatch
  ret void
}
@g = addrspace(3) global i32 0
; -----
define void @f(i32 %n) {
  %a = fcmp oeq i32 %n, %n ; error: ir/operand
  ret void
}
; -----
define void @f(float %x) {
  %a = icmp eq float %x, %x ; error: ir/operand
  ret void
}
; -----
define void @f(i32 %n) {
  %a = select i32 %n, i32 0, i32 1 ; error: ir/operand
  ret void
}
; -----
define void @f(i1 %c) {
  %a = select i1 %c, i32 0, i64 1 ; error: ir/operand
  ret void
}
; -----
define void @f(i1 %c) {
  %a = select fast i1 %c, i32 0, i32 1 ; error: ir/operand
  ret void
}
; -----
define void @f(i32 %n) {
  %a = extractelement i32 %n, i32 0 ; error: ir/operand
  ret void
}
; -----
define void @f(float %x, <4 x i32> %v) {
  %a = insertelement <4 x i32> %v, float %x, i32 0 ; error: ir/operand
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  %a = shufflevector <4 x i32> %v, <4 x i32> %v, <4 x i32> %v ; error: ir/index
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  %a = shufflevector <4 x i32> %v, <4 x i32> %v, <1 x i32> <i32 8> ; error: ir/index
  ret void
}
; -----
define void @f() {
  %a = extractvalue [2 x i32] undef, 2 ; error: ir/index
  ret void
}
; -----
define void @f(float %x) {
  %a = insertvalue { i32 } undef, float %x, 0 ; error: ir/operand
  ret void
}
; -----
define void @f(ptr %p) {
  %a = getelementptr i32, ptr %p, i32 0, i32 1 ; error: ir/index
  ret void
}
; -----
define void @f(ptr %p) {
  %a = getelementptr { i32 }, ptr %p, i32 0, i64 0 ; error: ir/index
  ret void
}
; -----
define void @f(float %x, ptr %p) {
  %a = getelementptr i32, ptr %p, float %x ; error: ir/operand
  ret void
}
; -----
define void @f(i32 %n) {
  %a = bitcast i32 %n to i64 ; error: ir/cast
  ret void
}
; -----
define void @f(ptr %p) {
  %a = bitcast ptr %p to i64 ; error: ir/cast
  ret void
}
; -----
define void @f(ptr %p) {
  %a = addrspacecast ptr %p to ptr ; error: ir/cast
  ret void
}
; -----
define void @f() {
  %a = fpext half 1.0 to bfloat ; error: ir/cast
  ret void
}
; -----
define void @f(ptr %p) {
  %a = ptrtoaddr ptr %p to i32 ; error: ir/cast
  ret void
}
; -----
define void @f(i32 %n) {
  br i32 %n, label %a, label %a ; error: ir/operand
a:
  ret void
}
; -----
define void @f(i32 %n) {
  switch i32 %n, label %a [ i32 1, label %a i32 1, label %a ] ; error: ir/operand
a:
  ret void
}
; -----
define void @f(i32 %n) {
  switch i32 %n, label %a [ i64 1, label %a ] ; error: ir/type-mismatch
a:
  ret void
}
; -----
define void @f(i32 %n) {
  switch i32 0, label %a [ i32 %n, label %a ] ; error: ir/operand
a:
  ret void
}
; -----
@g = global <0 x i32> undef ; error: ir/invalid-type
; -----
@g = global [2 x token] undef ; error: ir/invalid-type
; -----
@g = global i0 0 ; error: ir/invalid-type
; -----
@g = global ptr* null ; error: ir/invalid-type
; -----
%a = type { [1 x %b] } ; error: ir/invalid-type
%b = type { %a }
; -----
declare void @f(token) ; error: ir/invalid-type
; -----
@g = global ptr 0 ; error: ir/invalid-constant
; -----
@g = global i32 true ; error: ir/invalid-constant
; -----
@g = global i32 1.0 ; error: ir/invalid-constant
; -----
@g = global float 0x3FB999999999999A ; error: ir/invalid-constant
; -----
@g = global [2 x i8] c"abc" ; error: ir/invalid-constant
; -----
@g = global [2 x i32] [i32 1] ; error: ir/invalid-constant
; -----
@g = global { i32, i8 } { i32 1, i32 2 } ; error: ir/invalid-constant
; -----
@g = global <{ i32 }> { i32 1 } ; error: ir/invalid-constant
; -----
@g = global i64 mul (i64 1, i64 2) ; error: ir/invalid-constant
; -----
@g = global i32 ptrtoint (ptr @g to i64) ; error: ir/invalid-constant
; -----
declare void @f(%T) ; error: ir/invalid-type
%T = type { i8 }
; -----
define void @f() {
  %a = alloca %T ; error: ir/invalid-type
  %b = load %T, ptr null, align 1 ; error: ir/invalid-type
  ret void
}
%T = type { i8 }
; -----
define void @f(ptr %p) {
  %a = getelementptr %T, ptr %p, i32 1 ; error: ir/invalid-type
  ret void
}
%T = type { i8 }
; -----
declare %T @f(ptr byval(%T), %T*, [1 x %T])
%T = type { i8 }
; -----
; Each is blamed, though its operand comes from another that has no type.
define void @f() {
  ret void
dead:
  %a = getelementptr i8, <2 x i8> %a, i32 1 ; error: ir/operand
  %b = extractelement i32 %c, i32 0 ; error: ir/operand
  %c = extractvalue i32 %b, 0 ; error: ir/operand
  br label %dead
}
