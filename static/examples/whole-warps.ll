; `%tid` differs in every thread, but `%tid < 32` is the same across a warp.
; So the branch parts whole warps, and the shuffle's full mask is right.
; Try this: change `32` to `16`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @first_warp(ptr %out) convergent {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp ult i32 %tid, 32
  br i1 %first, label %swap, label %done

swap:
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %tid, i32 1, i32 31)
  br label %done

done:
  %result = phi i32 [ %other, %swap ], [ 0, %entry ]
  %place = getelementptr i32, ptr %out, i32 %tid
  store i32 %result, ptr %place
  ret void
}
