; warplens: --chip sm_80 --ptx 7.0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value) {
  call void asm sideeffect "cp.async.commit_group;\0A\09wgmma.fence.sync.aligned;", ""() convergent ; error: chip/unsupported
  call void asm sideeffect "// wgmma.fence.sync.aligned;\0A\09bar.sync 0;", ""() convergent
  %rank = call i32 asm "mov.u32 $0, %cluster_ctarank;", "=r"() ; error: chip/unsupported
  call void asm sideeffect "discard.L2 [$0], 128;", "l"(ptr %out) ; error: chip/ptx-too-old
  call void asm sideeffect "frobnicate.b32 $0;", "r"(i32 %rank) ; warning: unchecked/chip
  ret void
}
; -----
; A placeholder must name an operand.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
define i32 @f(i32 %x) {
  %y = call i32 asm "mov.u32 $0, $2;", "=r,r,~{memory}"(i32 %x) ; error: chip/unsupported
  ret i32 %y
}
