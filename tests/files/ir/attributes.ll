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
; -----
declare void @g(ptr captures(none, address)) ; error: ir/attribute
; -----
declare void @g(ptr byval([5000000000 x i8])) ; error: ir/attribute
; -----
declare void @g(ptr inalloca(i32), i32) ; error: ir/attribute
; -----
declare void @g(ptr writable) memory(read) ; error: ir/attribute
; -----
declare void @g() allocsize(0) ; error: ir/attribute
; -----
declare void @g(ptr) allocsize(0) ; error: ir/attribute
; -----
declare void @g(i32) allocsize(0, 0) ; error: ir/attribute
; -----
declare void @g() allockind("foo") ; error: ir/attribute
; -----
declare void @g() allockind("alloc,free") ; error: ir/attribute
; -----
declare void @g() vscale_range(0, 3) ; error: ir/attribute
; -----
declare void @g() "frame-pointer"="foo" ; error: ir/attribute
; -----
declare void @g() "no-infs-fp-math"="foo" ; error: ir/attribute
; -----
declare void @g() "no-nans-fp-math"="1" ; error: ir/attribute
; -----
declare void @g() "less-precise-fpmad"="1" ; error: ir/attribute
; -----
declare void @g() "no-signed-zeros-fp-math"="1" ; error: ir/attribute
; -----
declare void @g() "no-jump-tables"="1" ; error: ir/attribute
; -----
declare void @g() "no-inline-line-tables"="1" ; error: ir/attribute
; -----
declare void @g() "denormal-fp-math"="foo" ; error: ir/attribute
; -----
declare void @g() "denormal-fp-math-f32"="preserve-sign,foo" ; error: ir/attribute
; -----
declare void @g() "warn-stack-size"="foo" ; error: ir/attribute
; -----
declare void @g() "patchable-function-entry"="foo" ; error: ir/attribute
; -----
define void @g(i32 %a) naked {
  %b = add i32 %a, 1 ; error: ir/attribute
  ret void
}
; -----
declare void @g() "frame-pointer" ; error: ir/attribute
; -----
declare void @g() "denormal-fp-math"="ieee,ieee,ieee" ; error: ir/attribute
; -----
declare void @g() "profile-sample-accurate"="a" ; error: ir/attribute
; -----
declare void @g() "use-sample-profile"="a" ; error: ir/attribute
; -----
define void @f(ptr %p) {
  call void %p() "frame-pointer"="foo" ; error: ir/attribute
  ret void
}
; -----
define void @f(ptr %p) {
  call void %p() allocsize(0) ; error: ir/attribute
  ret void
}
; -----
declare void @g(ptr writable) readonly ; error: ir/attribute
; -----
declare void @g(ptr writable) memory(inaccessiblemem: write) ; error: ir/attribute
; -----
declare void @g() allockind("free,zeroed") ; error: ir/attribute
; -----
declare void @g() allockind("alloc,zeroed,uninitialized") ; error: ir/attribute
; -----
declare void @g() vscale_range(4, 2) ; error: ir/attribute
; -----
declare void @g() vscale_range(3) ; error: ir/attribute
