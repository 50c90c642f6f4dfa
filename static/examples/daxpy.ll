; warplens: --specialize daxpy:a=2.5 --specialize daxpy:n=4 --fold
; for (int i = 0; i < n; i++) y[t * n + i] += a * x[t * n + i];
; The source marks `a` and `n` with annotate("jit", 1, 4). Once the length
; is known, the test for an empty list and the loop both go.
; Try this: give %n the value 2, then 1000.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @daxpy(double %a, ptr %x, ptr %y, i32 %n) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %thread, %n
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add i32 %first, %i
  %x.at = getelementptr double, ptr %x, i32 %index
  %y.at = getelementptr double, ptr %y, i32 %index
  %x.old = load double, ptr %x.at
  %y.old = load double, ptr %y.at
  %scaled = fmul double %a, %x.old
  %y.new = fadd double %scaled, %y.old
  store double %y.new, ptr %y.at
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

@jit = private constant [4 x i8] c"jit\00", section "llvm.metadata"
@file = private constant [9 x i8] c"daxpy.cu\00", section "llvm.metadata"
@marked = private constant { i32, i32 } { i32 1, i32 4 }, section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @daxpy, ptr @jit, ptr @file, i32 1, ptr @marked }
], section "llvm.metadata"
