; warplens: run --chip sm_60 --block 32 --arg i32[0] --arg i32[0]
; while (atomicCAS(lock, 0, 1) != 0) {}  *count += 1;  atomicExch(lock, 0);
; Before sm_70 a warp runs in lockstep. The lane that wins the lock waits at the
; loop's exit for the others, which spin until it lets go. So it never does.
; Try this: pick the chip sm_70, where each lane makes progress of its own.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @count_up(ptr %lock, ptr %count) {
entry:
  br label %spin

spin:
  %pair = cmpxchg ptr %lock, i32 0, i32 1 monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %locked, label %spin

locked:
  %old = load volatile i32, ptr %count
  %new = add i32 %old, 1
  store volatile i32 %new, ptr %count
  call void @llvm.nvvm.membar.gl()
  %held = atomicrmw xchg ptr %lock, i32 0 monotonic
  ret void
}
