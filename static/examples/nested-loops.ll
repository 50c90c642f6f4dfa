; warplens: --chip sm_80
; A warp searches the rows of a table for a key, 32 columns at a time.
; Each loop has a heart. `found` is outside both cycles but uses the inner token,
; so only threads that leave in the same iteration run its shuffle together.
; Try this: in the inner heart, change `token %by_row` to `token %launch`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @find(ptr %table, i32 %key, i32 %n, ptr %out) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  br label %rows

rows:
  %y = phi i32 [ 0, %entry ], [ %y.next, %next_row ]
  %by_row = call token @llvm.experimental.convergence.loop()
             [ "convergencectrl"(token %launch) ]
  br label %columns

columns:
  %x = phi i32 [ %lane, %rows ], [ %x.next, %next_column ]
  %by_tile = call token @llvm.experimental.convergence.loop()
             [ "convergencectrl"(token %by_row) ]
  %cell = getelementptr [1024 x i32], ptr %table, i32 %y, i32 %x
  %value = load i32, ptr %cell
  %match = icmp eq i32 %value, %key
  %hit = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %match)
             [ "convergencectrl"(token %by_tile) ]
  br i1 %hit, label %found, label %next_column

next_column:
  %x.next = add i32 %x, 32
  %in_row = icmp ult i32 %x.next, 1024
  br i1 %in_row, label %columns, label %next_row

next_row:
  %y.next = add i32 %y, 1
  %in_table = icmp ult i32 %y.next, %n
  br i1 %in_table, label %rows, label %exit

found:
  %tile = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31)
             [ "convergencectrl"(token %by_tile) ]
  store i32 %tile, ptr %out
  br label %exit

exit:
  ret void
}
