; llc drops math that nothing needs,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define void @f(float %x) {
  %y = call float @llvm.exp.f32(float %x)
  %z = fadd float %y, %y
  ret void
}
; -----
; also round a loop,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define void @f(float %x, i1 %c) {
entry:
  br label %loop
loop:
  %z = phi float [ %x, %entry ], [ %y, %loop ]
  %y = call float @llvm.exp.f32(float %z)
  br i1 %c, label %loop, label %done
done:
  ret void
}
; -----
; and if it only goes into a slot that is never read.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define void @f(float %x) {
  %slot = alloca float
  %y = call float @llvm.exp.f32(float %x)
  store float %y, ptr %slot
  ret void
}
; -----
; This slot is read.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %slot = alloca float
  %z = call float @llvm.exp.f32(float %x) ; error: chip/unsupported
  store float %z, ptr %slot
  %y = load float, ptr %slot
  ret float %y
}
; -----
; Without optimization, a store stays,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define void @f(float %x) noinline optnone {
  %slot = alloca float
  %y = call float @llvm.exp.f32(float %x) ; error: chip/unsupported
  store float %y, ptr %slot
  ret void
}
; -----
; and so does a value that another block uses,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define void @f(float %x) noinline optnone {
  %y = call float @llvm.exp.f32(float %x) ; error: chip/unsupported
  br label %next
next:
  %z = fadd float %y, %y
  ret void
}
; -----
; but not one that is dead in its own.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define void @f(float %x) noinline optnone {
  %y = call float @llvm.exp.f32(float %x)
  %z = fadd float %y, %y
  ret void
}
; -----
; A constant decides a choice,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define float @f(float %x) {
  %z = call float @llvm.exp.f32(float %x)
  %y = select i1 false, float %z, float %x
  ret float %y
}
; -----
; and a branch,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define void @f() {
  %never = icmp eq i32 1, 2
  br i1 %never, label %new, label %done
new:
  call void @llvm.nvvm.griddepcontrol.wait()
  br label %done
done:
  ret void
}
; -----
; but not without optimization.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define void @f() noinline optnone {
  br i1 false, label %new, label %done
new:
  call void @llvm.nvvm.griddepcontrol.wait() ; error: chip/unsupported
  br label %done
done:
  ret void
}
; -----
; A body that is only there to be inlined is not compiled.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define available_externally float @f(float %x) {
  call void @llvm.nvvm.griddepcontrol.wait()
  %y = call float @llvm.exp.f32(float %x)
  ret float %y
}
