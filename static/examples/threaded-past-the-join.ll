; Both dumps are valid IR. But jump threading has sent the lanes that flush
; straight to %count, so the warp no longer meets at %join before it asks who
; is active. Each half now elects a leader of its own.

; *** IR Dump Before JumpThreadingPass on elect ***
define ptx_kernel void @elect(ptr %dirty, ptr %leaders, i1 %enabled) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %dirty, i32 %lane
  %upper = icmp uge i32 %lane, 16
  %flushes = and i1 %enabled, %upper
  br i1 %flushes, label %flush, label %join

flush:
  store i32 0, ptr %own
  br label %join

join:
  br i1 %enabled, label %count, label %done

count:
  %active = call i32 @llvm.nvvm.activemask()
  %leader = call i32 @llvm.cttz.i32(i32 %active, i1 false)
  %slot = getelementptr i32, ptr %leaders, i32 %lane
  store i32 %leader, ptr %slot
  br label %done

done:
  ret void
}
; *** IR Dump After JumpThreadingPass on elect ***
define ptx_kernel void @elect(ptr %dirty, ptr %leaders, i1 %enabled) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %dirty, i32 %lane
  %upper = icmp uge i32 %lane, 16
  %flushes = and i1 %enabled, %upper
  br i1 %flushes, label %flush, label %join

flush:
  store i32 0, ptr %own
  br label %count

join:
  br i1 %enabled, label %count, label %done

count:
  %active = call i32 @llvm.nvvm.activemask()
  %leader = call i32 @llvm.cttz.i32(i32 %active, i1 false)
  %slot = getelementptr i32, ptr %leaders, i32 %lane
  store i32 %leader, ptr %slot
  br label %done

done:
  ret void
}
