@g = internal hidden global i8 0 ; error: ir/global
; -----
@g = common global i8 1 ; error: ir/global
; -----
@g = appending global i8 1 ; error: ir/global
; -----
@g = global <vscale x 2 x i8> undef ; error: ir/global
; -----
@g = dllimport global i8 0 ; error: ir/global
; -----
$g = comdat any
@g = external global i8, comdat ; error: ir/global
; -----
@llvm.used = global [0 x ptr] [] ; error: ir/global
; -----
@g = external global i8
@a = alias i8, ptr @g ; error: ir/global
; -----
@a = alias i8, ptr @a ; error: ir/global
; -----
define amdgpu_kernel i32 @f() { ; error: ir/global
  ret i32 0
}
; -----
declare ptx_kernel void @f(...) ; error: ir/global
; -----
target datalayout = "p:0:8" ; error: ir/data-layout
; -----
target datalayout = "e--i64:64" ; error: ir/data-layout
