declare void @f(i32 convergent) ; error: ir/attribute
; -----
declare void @f() nonnull ; error: ir/attribute
; -----
declare void @f(float signext) ; error: ir/attribute
; -----
declare void @f(<2 x i8> signext) ; error: ir/attribute
; -----
declare void @f(<2 x ptr> nonnull) ; error: ir/attribute
; -----
declare void @f(<2 x ptr> align 4, <2 x i8> range(i8 0, 4), [2 x float] nofpclass(nan))
; -----
declare void @f(i32 nofree, i32 writeonly)
; -----
declare void @f(i32 readonly) ; error: ir/attribute
; -----
declare void @f(i64 range(i32 0, 4)) ; error: ir/attribute
; -----
declare void @f(i8 range(i8 3, 3)) ; error: ir/attribute
; -----
declare void @f(i8 range(i8 0, 256)) ; error: ir/attribute
; -----
declare void @f(i8 zeroext signext) ; error: ir/attribute
; -----
declare void @f(ptr byval) ; error: ir/attribute
; -----
declare void @f(ptr byval(i8) sret(i8)) ; error: ir/attribute
; -----
declare i32 @f(ptr sret(i8)) ; error: ir/attribute
; -----
declare i32 @f(i64 returned) ; error: ir/attribute
; -----
declare void @f(i32 immarg) ; error: ir/attribute
; -----
declare noundef void @f() ; error: ir/attribute
; -----
declare void @f() optnone ; error: ir/attribute
; -----
declare void @f() noinline #0 ; error: ir/attribute
attributes #0 = { alwaysinline }
; -----
declare amdgpu_kernel void @f(ptr byval(i32)) ; error: ir/attribute
; -----
declare void @f() memory(reed) ; error: syntax/unexpected-token
; -----
define void @f(ptr %p) {
  call void %p(i32 noalias 1) ; error: ir/attribute
  ret void
}
