; The side that the chip does not take is dropped.
; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k(ptr %out, i32 %x) {
entry:
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %major = udiv i32 %chip, 100
  %has = icmp ugt i32 %major, 7
  br i1 %has, label %new, label %old
new:
  %r = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  br label %done
old:
  br label %done
done:
  %sum = phi i32 [ %r, %new ], [ %x, %old ]
  store i32 %sum, ptr %out
  ret void
}
; -----
; The side that it takes is checked.
; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k(ptr %out, i32 %x) {
entry:
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %has = icmp uge i32 %chip, 750
  br i1 %has, label %new, label %old
new:
  %r = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1) ; error: chip/unsupported
  br label %done
old:
  br label %done
done:
  %sum = phi i32 [ %r, %new ], [ %x, %old ]
  store i32 %sum, ptr %out
  ret void
}
; -----
; A switch.
; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k(ptr %out, i32 %x) {
entry:
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  switch i32 %chip, label %new [ i32 700, label %old i32 750, label %old ]
new:
  %r = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  br label %done
old:
  br label %done
done:
  %sum = phi i32 [ %r, %new ], [ %x, %old ]
  store i32 %sum, ptr %out
  ret void
}
; -----
; One false side of an `and` is enough,
; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k(ptr %out, i32 %x) {
entry:
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %is.new = icmp uge i32 %chip, 800
  %wants = icmp ne i32 %x, 0
  %has = and i1 %is.new, %wants
  br i1 %has, label %new, label %old
new:
  %r = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  br label %done
old:
  br label %done
done:
  %sum = phi i32 [ %r, %new ], [ %x, %old ]
  store i32 %sum, ptr %out
  ret void
}
; -----
; but not of an `or`.
; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k(ptr %out, i32 %x) {
entry:
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %is.new = icmp uge i32 %chip, 800
  %wants = icmp ne i32 %x, 0
  %has = or i1 %is.new, %wants
  br i1 %has, label %new, label %old
new:
  %r = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1) ; error: chip/unsupported
  br label %done
old:
  br label %done
done:
  %sum = phi i32 [ %r, %new ], [ %x, %old ]
  store i32 %sum, ptr %out
  ret void
}
; -----
; llc looks through a local variable,
; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k(ptr %out, i32 %x) {
entry:
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %slot = alloca i32
  store i32 %chip, ptr %slot
  %kept = load i32, ptr %slot
  %has = icmp sge i32 %kept, 800
  br i1 %has, label %new, label %old
new:
  %r = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  br label %done
old:
  br label %done
done:
  %sum = phi i32 [ %r, %new ], [ %x, %old ]
  store i32 %sum, ptr %out
  ret void
}
; -----
; unless it may not optimize.
; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k(ptr %out, i32 %x) noinline optnone {
entry:
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %slot = alloca i32
  store i32 %chip, ptr %slot
  %kept = load i32, ptr %slot
  %has = icmp sge i32 %kept, 800
  br i1 %has, label %new, label %old
new:
  %r = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1) ; error: chip/unsupported
  br label %done
old:
  br label %done
done:
  %sum = phi i32 [ %r, %new ], [ %x, %old ]
  store i32 %sum, ptr %out
  ret void
}
; -----
; Memory that only the other side uses takes no room.
; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [100000 x i8] undef
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k(ptr %out, i32 %x) {
entry:
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %has = icmp uge i32 %chip, 900
  br i1 %has, label %new, label %old
new:
  %r = load volatile i32, ptr addrspace(3) @tile
  br label %done
old:
  br label %done
done:
  %sum = phi i32 [ %r, %new ], [ %x, %old ]
  store i32 %sum, ptr %out
  ret void
}
; -----
; At -O0 clang decides the branch itself, and leaves the other side behind.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [100000 x i8] undef
define ptx_kernel void @k() noinline optnone {
entry:
  br label %done
new:
  call void asm sideeffect "griddepcontrol.wait;", ""()
  store volatile i8 0, ptr addrspace(3) @tile
  br label %done
done:
  ret void
}
; -----
; The answer is followed through a freeze.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k() {
entry:
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %frozen = freeze i32 %chip
  %has = icmp uge i32 %frozen, 900
  br i1 %has, label %new, label %done
new:
  call void @llvm.nvvm.griddepcontrol.wait()
  br label %done
done:
  ret void
}
; -----
; It is followed through the intrinsics on integers,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define void @k(ptr %out, float %x) {
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %low = call i32 @llvm.umin.i32(i32 %chip, i32 1000)
  %rest = call i32 @llvm.usub.sat.i32(i32 %low, i32 890)
  %has = icmp ne i32 %rest, 0
  br i1 %has, label %new, label %done
new:
  call void @llvm.nvvm.griddepcontrol.wait()
  br label %done
done:
  ret void
}
; -----
; which may also keep the code,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define void @k(ptr %out, float %x) {
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %high = call i32 @llvm.umax.i32(i32 %chip, i32 1000)
  %has = icmp uge i32 %high, 900
  br i1 %has, label %new, label %done
new:
  call void @llvm.nvvm.griddepcontrol.wait() ; error: chip/unsupported
  br label %done
done:
  ret void
}
; -----
; through an overflow,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define void @k(ptr %out, float %x) {
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %pair = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 890, i32 %chip)
  %has = extractvalue { i32, i1 } %pair, 1
  br i1 %has, label %new, label %done
new:
  call void @llvm.nvvm.griddepcontrol.wait()
  br label %done
done:
  ret void
}
; -----
; and through a float.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define void @k(ptr %out, float %x) {
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %number = sitofp i32 %chip to float
  %has = fcmp oge float %number, 900.0
  br i1 %has, label %new, label %done
new:
  call void @llvm.nvvm.griddepcontrol.wait()
  br label %done
done:
  ret void
}
; -----
; Math that only other chips choose is dropped.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
define void @k(ptr %out, float %x) {
  %chip = call i32 @__nvvm_reflect(ptr @arch)
  %has = icmp uge i32 %chip, 900
  %y = call float @llvm.exp.f32(float %x)
  %z = select i1 %has, float %y, float %x
  store float %z, ptr %out
  ret void
}
