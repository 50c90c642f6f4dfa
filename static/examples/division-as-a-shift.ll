; A made-up pass turns a signed division into a shift. That is right for all
; the inputs that count up from zero, but a shift rounds a negative number down
; and a division rounds it towards zero. One of the inputs that are tried has some.

; *** IR Dump Before StrengthReducePass on halve ***
define ptx_kernel void @halve(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr %data, i32 %i
  %value = load i32, ptr %at
  %half = sdiv i32 %value, 2
  store i32 %half, ptr %at
  ret void
}
; *** IR Dump After StrengthReducePass on halve ***
define ptx_kernel void @halve(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr %data, i32 %i
  %value = load i32, ptr %at
  %half = ashr i32 %value, 1
  store i32 %half, ptr %at
  ret void
}
