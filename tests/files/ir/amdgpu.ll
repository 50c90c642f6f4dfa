target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @g(ptr addrspace(5) byref(i32) %a) { ; error: ir/attribute
  ret void
}
; -----
define amdgpu_ps void @g(ptr byval(i32) %a) { ; error: ir/attribute
  ret void
}
; -----
define amdgpu_vs void @g(ptr sret(i32) %a) { ; error: ir/attribute
  ret void
}
; -----
define amdgpu_cs void @g(ptr sret(i32) %a) { ; error: ir/attribute
  ret void
}
; -----
define amdgpu_hs void @g(ptr byval(i32) %a) { ; error: ir/attribute
  ret void
}
; -----
define amdgpu_gfx_whole_wave void @g(i32 %a) { ; error: ir/global
  ret void
}
; -----
define amdgpu_gfx_whole_wave void @g(i1 inreg %a) { ; error: ir/global
  ret void
}
; -----
define void @f(i32 %i) {
  call void @llvm.amdgcn.init.exec.from.input(i32 %i, i32 0) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(i32 %i) {
  %a = call i32 @llvm.amdgcn.set.inactive.chain.arg.i32(i32 %i, i32 %i) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  call void @llvm.amdgcn.s.prefetch.data.p3(ptr addrspace(3) null, i32 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call i32 @llvm.amdgcn.cooperative.atomic.load.32x4B.p3(ptr addrspace(3) null, i32 0, metadata !{!""}) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(<4 x i32> %v) {
  %a = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4(<4 x i32> %v, <4 x i32> %v, <4 x float> undef, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call i32 @llvm.amdgcn.cooperative.atomic.load.32x4B.p0(ptr null, i32 0, metadata !{}) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call i32 @llvm.amdgcn.cooperative.atomic.load.32x4B.p0(ptr null, i32 0, metadata !"a") ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  call void @llvm.amdgcn.s.prefetch.data.p0(ptr addrspace(6) null, i32 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  call void @llvm.amdgcn.s.prefetch.data.p0(ptr addrspace(7) null, i32 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  call void @llvm.amdgcn.s.prefetch.data.p0(ptr addrspace(9) null, i32 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f(ptr %p) {
  %a = call i32 (ptr, ...) @llvm.amdgcn.call.whole.wave(ptr %p, i32 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call i32 (ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @g, i32 1, i32 2) ; error: ir/intrinsic
  ret void
}
declare amdgpu_gfx_whole_wave i32 @g(i1, i32)
; -----
define amdgpu_gs void @g(ptr sret(i32) %a) { ; error: ir/attribute
  ret void
}
; -----
define amdgpu_gfx_whole_wave void @g() { ; error: ir/global
  ret void
}
; -----
define amdgpu_cs void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0) ; error: ir/intrinsic
  ret void
}
; -----
define amdgpu_ps void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0) ; error: ir/intrinsic
  unreachable
}
; -----
define amdgpu_vs void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0)
  unreachable
}
; -----
define amdgpu_gs void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0)
  unreachable
}
; -----
define amdgpu_hs void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0)
  unreachable
}
; -----
define amdgpu_ls void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0)
  unreachable
}
; -----
define amdgpu_es void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0)
  unreachable
}
; -----
define amdgpu_gfx void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0) ; error: ir/intrinsic
  unreachable
}
; -----
define amdgpu_kernel void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0) ; error: ir/intrinsic
  unreachable
}
; -----
define amdgpu_cs void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> %v, i32 1, i32 0) ; error: ir/intrinsic
  unreachable
}
; -----
define amdgpu_cs void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 inreg 1, i32 0) ; error: ir/intrinsic
  unreachable
}
; -----
define amdgpu_cs void @g(ptr %p, <4 x i32> %v) {
  call void (ptr, i32, <4 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 1, <4 x i32> inreg %v, i32 1, i32 0)
  call void @llvm.amdgcn.unreachable()
  unreachable
}
; -----
define amdgpu_cs_chain void @g(i32 inreg %a) {
  %b = call i32 @llvm.amdgcn.set.inactive.chain.arg.i32(i32 1, i32 %a) ; error: ir/intrinsic
  ret void
}
; -----
define amdgpu_cs_chain void @g(i32 %a) {
  %b = call i32 @llvm.amdgcn.set.inactive.chain.arg.i32(i32 1, i32 1) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4(<8 x i32> undef, <8 x i32> undef, <4 x float> undef, i32 5, i32 0, i32 0, i32 0, i32 0, i32 0) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4(<8 x i32> undef, <8 x i32> undef, <4 x float> undef, i32 4, i32 2, i32 0, i32 0, i32 0, i32 0)
  ret void
}
; -----
define void @f() {
  %a = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x128.f8f6f4(i32 0, <8 x i32> undef, i32 0, <16 x i32> undef, i16 0, <8 x float> undef) ; error: ir/intrinsic
  ret void
}
; -----
define void @f() {
  %a = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x128.f8f6f4(i32 4, <8 x i32> undef, i32 2, <12 x i32> undef, i16 0, <8 x float> undef)
  ret void
}
; -----
define amdgpu_cs_chain void @g(ptr byval(i32) %a) { ; error: ir/attribute
  ret void
}
; -----
define amdgpu_cs_chain void @g(ptr sret(i32) %a) { ; error: ir/attribute
  ret void
}
; -----
@a = addrspace(3) global [2 x target("amdgcn.named.barrier", 0)] poison
; -----
define void @f() {
  %a = alloca target("amdgcn.named.barrier", 0) ; error: ir/memory-access
  ret void
}
; -----
@a = external global target("amdgcn.named.barrier") ; error: ir/invalid-type
