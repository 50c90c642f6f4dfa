; warplens: --fold
; x = data[t]; if (relu) x = fmaxf(x, 0); else x = x / (1 + fabsf(x)); data[t] = x;
; One kernel serves two activation functions, and every thread pays for the test.
; Try this: set %relu in the output pane, and watch the branch leave the graph.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @activate(ptr %data, i1 %relu) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr float, ptr %data, i32 %thread
  %x = load float, ptr %at
  br i1 %relu, label %clamp, label %soften

clamp:
  %clamped = call float @llvm.maxnum.f32(float %x, float 0.0)
  br label %write

soften:
  %size = call float @llvm.fabs.f32(float %x)
  %scale = fadd float %size, 1.0
  %softened = fdiv float %x, %scale
  br label %write

write:
  %result = phi float [ %clamped, %clamp ], [ %softened, %soften ]
  store float %result, ptr %at
  ret void
}
