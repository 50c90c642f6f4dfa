; warplens: --chip sm_70
define void @kernel(ptr %out, i32 %value) {
  %id = call i32 @llvm.amdgcn.workitem.id.x() ; note: chip/other-target
  call void asm sideeffect "s_nop 0", ""()
  ret void
}
