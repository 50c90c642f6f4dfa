; warplens: --chip sm_75
;
; Each warp adds its lanes' values with one instruction:
;
;   int sum = __reduce_add_sync(0xffffffff, in[i]);
;   if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
;
; It runs on an A100, but for a T4 llc dies with "Cannot select".
; Try: pick sm_80.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @total(ptr addrspace(1) %in, ptr addrspace(1) %total) convergent {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %tid
  %value = load i32, ptr addrspace(1) %slot
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %value, i32 -1)
  %lane = and i32 %tid, 31
  %is.first = icmp eq i32 %lane, 0
  br i1 %is.first, label %publish, label %done

publish:
  %before = atomicrmw add ptr addrspace(1) %total, i32 %sum monotonic
  br label %done

done:
  ret void
}
