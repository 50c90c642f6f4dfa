; warplens: run --block 64 --arg i32[0;64]
; tile[tid] = tid;  out[tid] = tile[63 - tid];
; Each thread reads what a thread of the other warp writes, and nothing orders the two.
; Try this: take the `;` from before the barrier, and look at all warps.
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @reverse(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %tid
  store i32 %tid, ptr addrspace(3) %mine
  ; call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %mirror = sub i32 63, %tid
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %value = load i32, ptr addrspace(3) %theirs
  %at = getelementptr i32, ptr %out, i32 %tid
  store i32 %value, ptr %at
  ret void
}
