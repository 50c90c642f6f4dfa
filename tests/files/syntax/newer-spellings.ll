@a = global [5 x float] [float f0x3F333333, float -inf, float +qnan, float -snan(0x1), float 0x1.8p1] ; note: syntax/newer-spelling
; -----
@a = global x86_fp80 2.5 ; note: syntax/newer-spelling
; -----
define void @f(ptr %p) {
  %a = load b32, ptr %p ; note: syntax/newer-spelling
  %b = bitcast b32 %a to i32
  ret void
}
; -----
define void @f(i32 %n) {
  %a = sitofp nsz i32 %n to float ; note: syntax/newer-spelling
  ret void
}
; -----
declare void @f() noipa nooutline denormal_fpenv(float: preservesign|ieee) ; note: syntax/newer-spelling
