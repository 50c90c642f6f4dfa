; warplens: run --block 32 --arg i32[0;32]
; if (tid & 1) x = tid * 3; else x = tid / 2;
; for (i = 0; i < tid / 8; i++) x += 100;
; The branch splits the warp in two. In the loop, eight lanes drop out each round.
; Try this: step through the run, then change `and i32 %tid, 1` to `and i32 %tid, 32`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @diverge(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bit = and i32 %tid, 1
  %is_odd = icmp ne i32 %bit, 0
  br i1 %is_odd, label %odd, label %even

odd:
  %tripled = mul i32 %tid, 3
  br label %join

even:
  %halved = lshr i32 %tid, 1
  br label %join

join:
  %start = phi i32 [ %tripled, %odd ], [ %halved, %even ]
  %rounds = lshr i32 %tid, 3
  %any = icmp ne i32 %rounds, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %join ], [ %next, %loop ]
  %x = phi i32 [ %start, %join ], [ %sum, %loop ]
  %sum = add i32 %x, 100
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %done

done:
  %result = phi i32 [ %start, %join ], [ %sum, %loop ]
  %at = getelementptr i32, ptr %out, i32 %tid
  store i32 %result, ptr %at
  ret void
}
