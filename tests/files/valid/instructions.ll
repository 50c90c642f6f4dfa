; Every ordinary instruction, with each of its flags and forms.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%pair = type { i32, [4 x float] }

define i32 @integers(i32 %a, i32 signext %b, <4 x i32> %v) {
  %sum = add nuw nsw i32 %a, %b
  %difference = sub nsw nuw i32 %sum, -7
  %product = mul i32 %difference, u0xFF
  %quotient = udiv exact i32 %product, 3
  %signed = sdiv i32 %quotient, %b
  %rest = urem i32 %signed, 5
  %signed.rest = srem i32 %rest, %a
  %left = shl nuw i32 %signed.rest, 1
  %right = lshr exact i32 %left, 1
  %kept = ashr i32 %right, 31
  %both = and i32 %kept, %a
  %either = or disjoint i32 %both, 8
  %"odd name" = xor i32 %either, -1
  %less = icmp samesign ult i32 %"odd name", %a
  %lanes = icmp eq <4 x i32> %v, splat (i32 2)
  %picked = select <4 x i1> %lanes, <4 x i32> %v, <4 x i32> zeroinitializer
  %lane = extractelement <4 x i32> %picked, i64 1
  %put = insertelement <4 x i32> poison, i32 %lane, i32 0
  %mixed = shufflevector <4 x i32> %put, <4 x i32> %v, <2 x i32> <i32 7, i32 poison>
  %chosen = select i1 %less, i32 %lane, i32 undef
  %fixed = freeze i32 %chosen
  ret i32 %fixed
}

define double @floats(float nofpclass(nan inf) %x, half %h, i64 %n, ptr %p) {
  %negative = fneg nnan float %x
  %sum = fadd fast float %negative, 1.5
  %difference = fsub reassoc nsz arcp contract afn float %sum, 0x7FF4000000000000
  %product = fmul ninf float %difference, -0.0
  %quotient = fdiv float %product, 0x3FB99999A0000000, !fpmath !0
  %rest = frem float %quotient, 2.5e+01
  %ordered = fcmp nnan ord float %rest, %x
  %chosen = select nsz i1 %ordered, float %rest, float %x
  %wide = fpext nnan float %chosen to double
  %narrow = fptrunc double %wide to half
  %halves = fadd half %narrow, 0xH3C00
  %whole = fptosi half %halves to i32
  %natural = fptoui float %x to i8
  %short = trunc nuw nsw i64 %n to i32
  %long = zext nneg i32 %short to i64
  %extended = sext i8 %natural to i32
  %back = sitofp i32 %whole to float
  %again = uitofp nneg i64 %long to double
  %bits = bitcast float %back to i32
  %number = ptrtoint ptr %p to i64
  %address = ptrtoaddr ptr %p to i64
  %pointer = inttoptr i64 %number to ptr
  %shared = addrspacecast ptr %pointer to ptr addrspace(3)
  ret double %again
}

define void @memory(ptr noalias align 16 dereferenceable(64) %p, i32 %n, <2 x i64> %offsets) {
  %slot = alloca %pair, align 16
  %many = alloca i8, i32 %n, align 4, addrspace(5)
  %field = getelementptr inbounds nuw %pair, ptr %slot, i64 0, i32 1, i32 %n
  %spread = getelementptr nusw float, ptr %p, <2 x i64> %offsets
  %value = load volatile float, ptr %field, align 4, !nontemporal !1
  %seen = load atomic i32, ptr %p syncscope("block") acquire, align 4, !range !2
  %next = load ptr, ptr %p, align 8, !nonnull !3, !align !4, !dereferenceable !4
  store float %value, ptr %next
  store atomic volatile i32 %seen, ptr %p release, align 4
  fence syncscope("device") seq_cst
  fence acq_rel
  %swap = cmpxchg weak volatile ptr %p, i32 %seen, i32 %n acq_rel monotonic, align 4
  %old = extractvalue { i32, i1 } %swap, 0
  %built = insertvalue %pair undef, float %value, 1, 3
  %counted = atomicrmw volatile uinc_wrap ptr %p, i32 %old syncscope("block") monotonic
  %added = atomicrmw fadd ptr %p, float %value seq_cst, align 4
  %taken = va_arg ptr %p, i32
  ret void
}

define i32 @control(i32 %0, i1 %flag) {
  switch i32 %0, label %5 [
    i32 0, label %loop
    i32 -1, label %loop
    i32 4, label %"two words"
  ]

loop:
  %i = phi i32 [ 0, %1 ], [ 0, %1 ], [ %2, %loop ]
  %2 = add i32 %i, 1
  br i1 %flag, label %loop, label %5, !prof !5

"two words":
  indirectbr ptr blockaddress(@control, %dead), [label %dead, label %5]

5:
  %merged = phi i32 [ %2, %loop ], [ 1, %1 ], [ 2, %"two words" ]
  ret i32 %merged

dead:
  unreachable

never:
  %self = add i32 %self, 1
  br label %never
}

!0 = !{float 2.5}
!1 = !{i32 1}
!2 = !{i32 0, i32 32, i32 64, i32 96}
!3 = !{}
!4 = !{i64 8}
!5 = !{!"branch_weights", i32 31, i32 1}
