; warplens: --chip sm_52
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i32 %value, i16 %bits, double %amount) {
  call void @llvm.nvvm.barrier0()
  %count = call i32 @llvm.nvvm.popc.i(i32 %value)
  %larger = call i32 @llvm.nvvm.max.i(i32 %count, i32 7)
  store volatile i32 %larger, ptr %out
  %power = call float @llvm.nvvm.ex2.approx.f(float 1.0)
  store volatile float %power, ptr %out
  %before = call double @llvm.nvvm.atomic.load.add.f64.p0(ptr %out, double %amount)
  ret void
}

; -----
; warplens: --chip sm_52 --ptx 5.0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel() {
  call void @llvm.nvvm.barrier.sync(i32 0) ; error: chip/ptx-too-old
  ret void
}

; -----
; warplens: --chip sm_75
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, i16 %bits) {
  %size = call i16 @llvm.nvvm.abs.bf16(i16 %bits) ; error: chip/unsupported
  store i16 %size, ptr %out
  ret void
}
