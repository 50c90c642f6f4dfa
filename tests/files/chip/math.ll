; There is no C library.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define <2 x float> @f(<2 x float> %x) {
  %y = call <2 x float> @llvm.exp(<2 x float> %x) ; error: chip/unsupported
  ret <2 x float> %y
}
; -----
; A sine is only approximate,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %y = call float @llvm.sin.f32(float %x) ; error: chip/unsupported
  ret float %y
}
; -----
; which a flag allows,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %y = call fast float @llvm.sin.f32(float %x)
  ret float %y
}
; -----
; but not for a double.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define double @f(double %x) {
  %y = call fast double @llvm.sin.f64(double %x) ; error: chip/unsupported
  ret double %y
}
; -----
; This approximation came with Turing.
; warplens: --chip sm_70
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %y = call afn float @llvm.tanh.f32(float %x) ; error: chip/unsupported
  ret float %y
}
; -----
; A constant power is multiplied out.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %y = call float @llvm.powi(float %x, i32 5)
  ret float %y
}
; -----
; A constant is worked out.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %y = call float @llvm.log.f32(float 2.0)
  ret float %y
}
; -----
; A square is not.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %y = call float @llvm.pow.f32(float %x, float 2.0) ; error: chip/unsupported
  ret float %y
}
; -----
; Nor is every function of a constant.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f() {
  %y = call float @llvm.tan.f32(float 0.5) ; error: chip/unsupported
  ret float %y
}
; -----
; Fast math turns two powers into square roots,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %y = call fast float @llvm.pow.f32(float %x, float 0.25)
  ret float %y
}
; -----
; in each lane,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define <2 x double> @f(<2 x double> %x) {
  %y = call ninf afn <2 x double> @llvm.pow(<2 x double> %x, <2 x double> splat (double 0.75))
  ret <2 x double> %y
}
; -----
; but a fourth root only if the sign of zero is free,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %y = call ninf afn float @llvm.pow.f32(float %x, float 0.25) ; error: chip/unsupported
  ret float %y
}
; -----
; not of a half,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define half @f(half %x) {
  %y = call fast half @llvm.pow.f16(half %x, half 0.75) ; error: chip/unsupported
  ret half %y
}
; -----
; and not where size counts.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) optsize {
  %y = call fast float @llvm.pow.f32(float %x, float 0.25) ; error: chip/unsupported
  ret float %y
}
; -----
; There, a power is multiplied out only if that takes few products.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) optsize {
  %y = call float @llvm.powi(float %x, i32 14)
  ret float %y
}
; -----
; This takes one more.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) optsize {
  %y = call float @llvm.powi(float %x, i32 15) ; error: chip/unsupported
  ret float %y
}
; -----
; A constant is worked out in a double,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f() {
  %y = call float @llvm.exp.f32(float 700.0)
  ret float %y
}
; -----
; which must not overflow,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f() {
  %y = call float @llvm.exp.f32(float 1000.0) ; error: chip/unsupported
  ret float %y
}
; -----
; or underflow, in any lane.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define <2 x float> @f() {
  %y = call <2 x float> @llvm.exp(<2 x float> <float 1.0, float -720.0>) ; error: chip/unsupported
  ret <2 x float> %y
}
; -----
; A power must be a number.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define double @f() {
  %y = call double @llvm.pow.f64(double -1.0, double 0.5) ; error: chip/unsupported
  ret double %y
}
; -----
; Nothing is worked out without optimization.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f() noinline optnone {
  %y = call float @llvm.exp.f32(float 1.0) ; error: chip/unsupported
  ret float %y
}
; -----
; An argument may be computed from constants.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f() {
  %a = fadd float 1.0, 2.0
  %b = call float @llvm.exp.f32(float %a)
  %y = call float @llvm.log.f32(float %b)
  ret float %y
}
; -----
; Constrained math needs the library too,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) strictfp {
  %y = call float @llvm.experimental.constrained.exp.f32(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp ; error: chip/unsupported
  ret float %y
}
; -----
; and this constrained conversion needs sm_90,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(i32 %x) strictfp {
  %y = call float @llvm.experimental.constrained.sitofp(i32 %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp ; error: chip/unsupported
  ret float %y
}
; -----
; but a sum builds.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) strictfp {
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %y
}
; -----
; No instruction computes on a wide float,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define fp128 @f(fp128 %x) {
  %y = fadd fp128 %x, %x ; error: chip/unsupported
  ret fp128 %y
}
; -----
; or compares one,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define i1 @f(fp128 %x, fp128 %z) {
  %y = fcmp olt fp128 %x, %z ; error: chip/unsupported
  ret i1 %y
}
; -----
; or rounds it.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define fp128 @f(fp128 %x) {
  %y = call fp128 @llvm.floor(fp128 %x) ; error: chip/unsupported
  ret fp128 %y
}
; -----
; Its sign is only a bit.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define fp128 @f(fp128 %x) {
  %a = call fp128 @llvm.fabs(fp128 %x)
  %y = fneg fp128 %a
  ret fp128 %y
}
; -----
; A wide integer does not become a float,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(i128 %x) {
  %y = sitofp i128 %x to float ; error: chip/unsupported
  ret float %y
}
; -----
; nor the other way,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define i128 @f(float %x) {
  %y = call i128 @llvm.fptosi.sat.i128.f32(float %x) ; error: chip/unsupported
  ret i128 %y
}
; -----
; unless it is a constant.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f() {
  %y = sitofp i128 3 to float
  ret float %y
}
