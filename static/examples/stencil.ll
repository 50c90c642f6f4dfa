; warplens: --specialize stencil:weights=f32[0.25,0.5,0.25]
; warplens: --specialize stencil:taps=3 --fold
; for (int k = 0; k < taps; k++) if (weights[k] != 0) sum += weights[k] * in[t + k];
; With the weights fixed, their loads and tests go, and so does the loop.
; Try this: give %weights the value f32[1,0,-1].
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @stencil(ptr %out, ptr %in, ptr %weights, i32 %taps) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %tap

tap:
  %k = phi i32 [ 0, %entry ], [ %next, %step ]
  %sum = phi float [ -0.0, %entry ], [ %total, %step ]
  %weight.at = getelementptr float, ptr %weights, i32 %k
  %weight = load float, ptr %weight.at
  %counts = fcmp une float %weight, 0.0
  br i1 %counts, label %add, label %step

add:
  %index = add i32 %thread, %k
  %in.at = getelementptr float, ptr %in, i32 %index
  %value = load float, ptr %in.at
  %term = fmul float %weight, %value
  %more = fadd float %sum, %term
  br label %step

step:
  %total = phi float [ %sum, %tap ], [ %more, %add ]
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %taps
  br i1 %again, label %tap, label %done

done:
  %out.at = getelementptr float, ptr %out, i32 %thread
  store float %total, ptr %out.at
  ret void
}
