; warplens: --chip sm_70
target triple = "amdgcn-amd-amdhsa" ; note: chip/other-target

define void @kernel(ptr %out, i32 %value) {
  call void asm sideeffect "s_nop 0", ""()
  ret void
}
