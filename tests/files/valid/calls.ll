; Calls of every form, and exception handling of both kinds.
declare i32 @printf(ptr noundef readonly captures(none), ...) #0
declare fastcc noundef range(i32 -1, 8) i32 @small(i8 zeroext, ptr byval({ i32, i32 }) align 4)
declare void @risky()
declare i32 @personality(...)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1 immarg)

define i32 @calls(ptr %p, i32 %n, float %x) {
  %slot = alloca i64
  call void @llvm.lifetime.start.p0(ptr %slot)
  %printed = tail call i32 (ptr, ...) @printf(ptr nonnull %p, i32 %n, double 1.0) #1
  %got = notail call fastcc noundef i32 @small(i8 zeroext 1, ptr byval({ i32, i32 }) align 4 %p) nounwind "key"="value"
  %root = call afn float @llvm.sqrt.f32(float %x)
  %carry = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %got, i32 %n)
  %zeros = call i32 @llvm.ctlz(i32 %printed, i1 false)
  %some = call <2 x float> @llvm.masked.load(ptr align 4 %p, <2 x i1> <i1 true, i1 false>, <2 x float> poison)
  %total = call float @llvm.vector.reduce.fadd(float %root, <2 x float> %some)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %slot, ptr %p, i64 8, i1 false)
  call void %p(i32 %zeros) [ "deopt"(i32 1, ptr %p), "tag"() ]
  %two = call { i32, float } asm sideeffect "op $0, $1, $2;\0A", "=r,=f,0,~{memory}"(i32 %n)
  call void asm "st $0;", "=*m"(ptr elementtype(i32) %p)
  callbr void asm "", "r,!i"(i32 %n) to label %done [label %other]
other:
  ret i32 0
done:
  ret i32 %zeros
}

define i32 @forward(ptr %format, ...) {
  %result = musttail call i32 (ptr, ...) @printf(ptr %format, ...)
  ret i32 %result
}

define i32 @itanium(ptr %p) personality ptr @personality {
  %value = invoke i32 (ptr, ...) @printf(ptr %p)
    to label %done unwind label %failed
failed:
  %error = landingpad { ptr, i32 }
    cleanup
    catch ptr null
    filter [1 x ptr] [ptr @risky]
  resume { ptr, i32 } %error
done:
  %result = phi i32 [ %value, %0 ]
  ret i32 %result
}

attributes #0 = { nofree memory(argmem: read, inaccessiblemem: readwrite) alignstack=8 "frame-pointer"="all" }
attributes #1 = { cold }
; -----
declare void @risky()
declare i32 @__CxxFrameHandler3(...)
define void @funclets() personality ptr @__CxxFrameHandler3 {
  invoke void @risky() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  call void @risky() [ "funclet"(token %catch) ]
  catchret from %catch to label %done
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  ret void
}
