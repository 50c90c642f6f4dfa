; Inside the loop, all threads that are still there agree on `%i`.
; They leave in different rounds, so `%steps` differs, though it never reads `%tid`.
; Hover over `%steps` to follow the chain.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @count(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %square = mul i32 %next, %next
  %more = icmp ule i32 %square, %tid
  br i1 %more, label %loop, label %done

done:
  %steps = add i32 %i, 1
  %place = getelementptr i32, ptr %out, i32 %tid
  store i32 %steps, ptr %place
  ret void
}
