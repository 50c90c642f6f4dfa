@a = global target("foo") poison ; error: ir/global
; -----
@a = global target("spirv.Image") zeroinitializer ; error: ir/invalid-constant
; -----
@a = external global target("foo") ; error: ir/global
; -----
@a = external global [1 x target("spirv.Literal", 1)] ; error: ir/global
; -----
@a = global target("dx.RawBuffer", i8, 1, 0) zeroinitializer ; error: ir/invalid-constant
; -----
@a = global target("dx.RawBuffer", i8, 1, 0) poison
; -----
define void @f() {
  %a = alloca <2 x target("spirv.Image")> ; error: ir/invalid-type
  ret void
}
; -----
define void @f() {
  %a = alloca target("spirv.Padding", 4) ; error: ir/memory-access
  ret void
}
; -----
define void @f() {
  %a = alloca target("dx.Padding", 4) ; error: ir/memory-access
  ret void
}
; -----
define void @f() {
  %a = alloca [2 x target("dx.Padding", 4)] ; error: ir/memory-access
  ret void
}
; -----
define void @f() {
  %a = alloca target("spirv.Literal", 1) ; error: ir/memory-access
  ret void
}
; -----
define void @f() {
  %a = alloca { target("dx.Padding", 4) } ; error: ir/memory-access
  ret void
}
