; warplens: --specialize scale:n=4096 --block 256 --grid 16 --fold
; i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) data[i] *= factor;
; 16 blocks of 256 threads cover the 4096 elements exactly, so the test always holds.
; Try this: give %n the value 4000, and the test comes back.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @scale(ptr %data, float %factor, i32 %n) {
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %threads = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %threads
  %i = add i32 %first, %thread
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %work, label %done

work:
  %at = getelementptr float, ptr %data, i32 %i
  %old = load float, ptr %at
  %new = fmul float %old, %factor
  store float %new, ptr %at
  br label %done

done:
  ret void
}
