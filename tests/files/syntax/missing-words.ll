define i32 @f(ptr %p, i32 %i, float %x) {
  %a = add %i, 1 ; error: syntax/unexpected-token
  store %x, ptr %p ; error: syntax/unexpected-token
  %b = load i32, %p ; error: syntax/unexpected-token
  %c = add i32 i, %a ; error: syntax/unexpected-token
  %d = add i32 %b, 0x10 ; error: ir/invalid-constant
  br %done ; error: syntax/unexpected-token
done:
  ret %i ; error: syntax/unexpected-token
}
; -----
define float @f(%x) { ; error: syntax/unexpected-token
  %1 = fadd float %x, %x
  ret float %1
}
; -----
; A value may share its name with a type that is defined later.
define void @f(ptr %T) {
  %a = alloca %T, align 1
  ret void
}
%T = type { i8 }
; -----
define void @f(i64 %"39, i64 %"40") { ; error: syntax/unexpected-token
  %a = add i64 %"39", %"40"
  ret void
}
; -----
@a = global i8 0
/* never closed ; error: syntax/unexpected-token
@b = global i8 0
