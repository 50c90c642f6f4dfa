; warplens: --chip sm_100a
;
; The skeleton of a matrix multiply for an H100: the warp group takes more
; registers, then fences, commits and awaits its wgmma work for each tile.
;
; A B200 is newer, but what an `a` chip adds belongs to that chip alone.
; Try: pick sm_90a, then plain sm_90.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @consumer(i32 %tiles) convergent "nvvm.maxntid"="384" {
entry:
  call void @llvm.nvvm.setmaxnreg.inc.sync.aligned.u32(i32 232)
  br label %tile

tile:
  %k = phi i32 [ 0, %entry ], [ %next, %tile ]
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  ; The wgmma.mma_async instructions go here.
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  call void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 0)
  %next = add i32 %k, 1
  %more = icmp slt i32 %next, %tiles
  br i1 %more, label %tile, label %done

done:
  ret void
}
