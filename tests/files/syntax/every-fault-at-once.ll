define i32 @f(i32 %n) {
  %a = add i32 %n 1 ; error: syntax/unexpected-token
  %b = fadd i32 %a, 1 ; error: ir/operand
  %c = add i32 %missing, %d ; error: ir/undefined-name ; error: ir/dominance
  %d = add i32 %n, 1
  ret i64 0 ; error: ir/type-mismatch
}
define void @g() {
  call void @h() ; error: ir/undefined-name
  ret void
}
