; warplens: --chip sm_90a --ptx 7.8 ; error: chip/ptx-too-old
define void @f() {
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  ret void
}

; -----
; warplens: --chip=H100 ; error: chip/unknown-chip
define void @f() {
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  ret void
}

; -----
; warplens: --chip sm_80 --ptx 80 ; error: chip/unknown-ptx
define void @f() {
  call void @llvm.nvvm.wgmma.fence.sync.aligned() ; error: chip/unsupported
  ret void
}
