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
; -----
declare void @g(ptr captures(ret: address, ret: none)) ; error: syntax/unexpected-token
; -----
@a = global [2 x %T] zeroinitializer ; error: ir/global
%T = type opaque
; -----
@a = dso_local hidden dllexport global i32 0 ; error: ir/global
; -----
@a = external hidden dllimport global i32 ; error: ir/global
; -----
@llvm.used = appending global [1 x ptr] [ptr null] ; error: ir/global
; -----
@llvm.used = appending global [0 x ptr] zeroinitializer ; error: ir/global
; -----
@llvm.global_ctors = appending global [1 x {i32, ptr}] [{i32, ptr} {i32 1, ptr null}] ; error: ir/global
; -----
@llvm.global_ctors = appending global [1 x {i64, ptr, ptr}] zeroinitializer ; error: ir/global
; -----
@a = alias i32, ptr @b ; error: ir/global
@b = available_externally global i32 0
; -----
@a = ifunc void (), ptr @b ; error: ir/global
@b = global i32 0
; -----
@a = global i32 0
@llvm.used = appending global [1 x ptr] [ptr getelementptr (i8, ptr @a, i32 1)] ; error: ir/global
; -----
@0 = global i32 0
@llvm.used = appending global [1 x ptr] [ptr @0] ; error: ir/global
; -----
@llvm.used = appending global [0 x ptr] [] ; error: ir/global
; -----
@llvm.used = appending global [0 x ptr] undef ; error: ir/global
; -----
declare void @g() "frame-pointer"="non-leaf-no-reserve" "denormal-fp-math"="" "denormal-fp-math-f32"="dynamic," "warn-stack-size"="0010"
; -----
declare void @g(ptr writable) memory(read, argmem: readwrite)
; -----
@a = global half 0xH3C000 ; error: ir/invalid-constant
; -----
@a = global i32 0, code_model "foo" ; error: ir/global
