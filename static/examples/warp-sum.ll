; warplens: --chip sm_80
; The 32 threads of a warp add up their values, halving the distance each round.
; Tokens say which threads must run each shuffle together.
; Try this: in the shuffle, change `token %round` to `token %launch`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @warp_sum(ptr %out, i32 %width) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop

loop:
  %span = phi i32 [ %width, %entry ], [ %half, %loop ]
  %sum = phi i32 [ %lane, %entry ], [ %next, %loop ]
  %round = call token @llvm.experimental.convergence.loop()
             [ "convergencectrl"(token %launch) ]
  %half = lshr i32 %span, 1
  %other = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %sum, i32 %half, i32 31)
             [ "convergencectrl"(token %round) ]
  %next = add i32 %sum, %other
  %more = icmp ugt i32 %half, 1
  br i1 %more, label %loop, label %done

done:
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %write, label %exit

write:
  store i32 %next, ptr %out
  br label %exit

exit:
  ret void
}
