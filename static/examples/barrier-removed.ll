; A made-up pass sees that each thread reads only what its own warp wrote, and
; removes the barrier. The results are still the same in this simulator, but
; nothing orders the lanes of a warp any more: it needed to leave a __syncwarp().

; *** IR Dump Before RemoveBarriersPass on [module] ***
; ModuleID = 'mirror.ll'
@tile = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @mirror(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr %data, i32 %i
  %own = load i32, ptr %at
  %to = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store i32 %own, ptr addrspace(3) %to
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %j = xor i32 %i, 31
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %j
  %other = load i32, ptr addrspace(3) %from
  store i32 %other, ptr %at
  ret void
}
; *** IR Dump After RemoveBarriersPass on [module] ***
; ModuleID = 'mirror.ll'
@tile = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @mirror(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr %data, i32 %i
  %own = load i32, ptr %at
  %to = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store i32 %own, ptr addrspace(3) %to
  %j = xor i32 %i, 31
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %j
  %other = load i32, ptr addrspace(3) %from
  store i32 %other, ptr %at
  ret void
}
