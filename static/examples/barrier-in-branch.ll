; A tree reduction in shared memory, with the classic slip: the barrier is inside the `if`.
; Hover over a marked name or branch to see why it differs between threads.
; Try this: move the barrier from `add` down to `next`, where the threads have met again.
target triple = "nvptx64-nvidia-cuda"

@sums = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @reduce(ptr %data) convergent {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %input = getelementptr i32, ptr %data, i32 %tid
  %mine = getelementptr i32, ptr addrspace(3) @sums, i32 %tid
  %value = load i32, ptr %input
  store i32 %value, ptr addrspace(3) %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %loop

loop:
  %stride = phi i32 [ 32, %entry ], [ %half, %next ]
  %active = icmp ult i32 %tid, %stride
  br i1 %active, label %add, label %next

add:
  %theirs = getelementptr i32, ptr addrspace(3) %mine, i32 %stride
  %a = load i32, ptr addrspace(3) %mine
  %b = load i32, ptr addrspace(3) %theirs
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(3) %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %next

next:
  %half = lshr i32 %stride, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %done

done:
  %total = load i32, ptr addrspace(3) @sums
  store i32 %total, ptr %input
  ret void
}
