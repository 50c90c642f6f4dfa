; Each refusal is at its own place, and what only follows from one is not reported.
target triple = "nvptx64-nvidia-cuda"

define float @two(float %x, i128 %wide) {
  %power = call float @llvm.pow.f32(float %x, float %x) ; error: ptx/unsupported
  %follows = fadd float %power, 1.0
  %whole = sitofp i128 %wide to float ; error: ptx/unsupported
  ret float %follows
}
; -----
target triple = "amdgcn-amd-amdhsa" ; error: ptx/unsupported
define void @f() {
  ret void
}
; -----
target datalayout = "E" ; error: ptx/unsupported
; -----
@filled = addrspace(3) global i32 7 ; error: ptx/unsupported
@empty = addrspace(3) global i32 undef
@a.b = addrspace(1) global i32 0 ; error: ptx/unsupported
@c.d = internal addrspace(1) global i32 0
@itself = global ptr @itself ; error: ptx/unsupported
@zeros = global [100000000 x i8] zeroinitializer
; -----
define void @quad(fp128 %x) { ; error: ptx/unsupported
  ret void
}
define void @bits(<4 x i1> %x) { ; error: ptx/unsupported
  ret void
}
define ptx_kernel void @kernel() "nvvm.maxntid"="many" { ; error: ptx/unsupported
  ret void
}
define void @huge(ptr %p) {
  %all = load [1000000000 x [1000000000 x {}]], ptr %p ; error: ptx/unsupported
  ret void
}
; -----
; warplens: --chip sm_75 --ptx 6.3
define ptr @grows(i32 %n) {
  %slot = alloca i32, i32 %n ; error: chip/ptx-too-old
  ret ptr %slot
}
; -----
define void @assembly(i32 %x, ptr %p) {
  call void asm "st.u32 [$0], 1;", "m"(ptr %p) ; error: ptx/unsupported
  call void asm "bar.sync $0;", "n"(i32 %x) convergent ; error: ptx/unsupported
  call void asm "mov.u32 ${x}, 1;", "r"(i32 %x) ; error: ptx/unsupported
  ret void
}
; -----
; With no chip, the output is for sm_75, and is held to it.
define i32 @ampere(i32 %x) convergent {
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1) ; error: chip/unsupported
  ret i32 %sum
}
; -----
@far = global { [100000000 x i8], i8 } { [100000000 x i8] zeroinitializer, i8 1 } ; error: limit/size
; -----
@fits = addrspace(4) constant [65536 x i8] zeroinitializer ; error: chip/over-limit
@more = addrspace(4) constant i8 1
; -----
define ptx_kernel void @huge(ptr byval([32764 x i8]) %a, i8 %b) { ret void } ; error: chip/over-limit
; -----
define ptx_kernel void @clash() "nvvm.reqntid"="64" "nvvm.maxntid"="32" { ret void } ; error: ptx/unsupported
define ptx_kernel void @clusters() "nvvm.blocksareclusters" { ret void } ; error: ptx/unsupported
define void @tile() {
  %slot = alloca i32, addrspace(3) ; error: ptx/unsupported
  ret void
}
; -----
@arch = constant [12 x i8] c"__CUDA_ARCH\00"
@ftz = constant [11 x i8] c"__CUDA_FTZ\00"
declare i32 @__nvvm_reflect(ptr)
define i32 @either(i1 %which) {
entry:
  br i1 %which, label %other, label %ask
other:
  br label %ask
ask:
  %question = phi ptr [@arch, %other], [@ftz, %entry]
  %answer = call i32 @__nvvm_reflect(ptr %question) ; error: ptx/unsupported
  ret i32 %answer
}
