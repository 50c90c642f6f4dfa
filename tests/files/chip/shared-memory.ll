; A variable that nothing uses takes no room, and each kernel has its own.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@a = internal addrspace(3) global [49152 x i8] undef
@b = internal addrspace(3) global [49152 x i8] undef
@unused = internal addrspace(3) global [60000 x i8] undef
define ptx_kernel void @k() {
  store volatile i8 1, ptr addrspace(3) @a
  ret void
}
define ptx_kernel void @other() {
  store volatile i8 1, ptr addrspace(3) @b
  ret void
}
; -----
; Callees count, once each, also in a circle.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@a = internal addrspace(3) global [30000 x i8] undef
@b = internal addrspace(3) global [30000 x i8] undef
define void @even() {
  store volatile i8 1, ptr addrspace(3) @a
  call void @odd()
  ret void
}
define void @odd() {
  call void @even()
  ret void
}
define ptx_kernel void @fits() {
  store volatile i8 1, ptr addrspace(3) @a
  call void @odd()
  ret void
}
define ptx_kernel void @k() { ; error: chip/over-limit
  store volatile i8 1, ptr addrspace(3) @b
  call void @odd()
  ret void
}
; -----
; A pointer may lead to any function whose address is taken.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@a = internal addrspace(3) global [50000 x i8] undef
@table = addrspace(1) global ptr @target
define void @target(i32 %other.type) {
  store volatile i8 1, ptr addrspace(3) @a
  ret void
}
define ptx_kernel void @k(ptr %f) { ; error: chip/over-limit
  call void %f()
  ret void
}
define ptx_kernel void @direct() {
  ret void
}
; -----
; Padding counts.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@flag = internal addrspace(3) global [1 x i8] undef
@tile = internal addrspace(3) global [49140 x i8] undef, align 16
define ptx_kernel void @k() { ; error: chip/over-limit
  store volatile i8 1, ptr addrspace(3) @flag
  store volatile i8 1, ptr addrspace(3) @tile
  ret void
}
; -----
; In the other order there is none.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [49140 x i8] undef, align 16
@flag = internal addrspace(3) global [1 x i8] undef
define ptx_kernel void @k() {
  store volatile i8 1, ptr addrspace(3) @flag
  store volatile i8 1, ptr addrspace(3) @tile
  ret void
}
; -----
; Dynamic memory is left to the launch.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@a = internal addrspace(3) global [49152 x i8] undef
@rest = external addrspace(3) global [0 x i8], align 16
define ptx_kernel void @k() {
  store volatile i8 1, ptr addrspace(3) @a
  store volatile i8 1, ptr addrspace(3) @rest
  ret void
}
; -----
; A chip with an `a` allows all that it has.
; warplens: --chip sm_90a
target triple = "nvptx64-nvidia-cuda"
@a = internal addrspace(3) global [232448 x i8] undef
@b = internal addrspace(3) global [1 x i8] undef
define ptx_kernel void @fits() {
  store volatile i8 1, ptr addrspace(3) @a
  ret void
}
define ptx_kernel void @k() { ; error: chip/over-limit
  store volatile i8 1, ptr addrspace(3) @a
  store volatile i8 1, ptr addrspace(3) @b
  ret void
}
; -----
; Inline assembly can declare some. This just fits,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [49001 x i8] undef
define void @f() {
  call void asm sideeffect "{ .shared .v2 .b32 own[18]; st.volatile.shared.u8 [own], 1; }", ""()
  ret void
}
define ptx_kernel void @k() {
  store volatile i8 0, ptr addrspace(3) @tile
  call void @f()
  ret void
}
; -----
; and this does not.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [49001 x i8] undef
define void @f() {
  call void asm sideeffect "{ .shared .v2 .b32 own[19]; st.volatile.shared.u8 [own], 1; }", ""()
  ret void
}
define ptx_kernel void @k() { ; error: chip/over-limit
  store volatile i8 0, ptr addrspace(3) @tile
  call void @f()
  ret void
}
