; Everything that stands at the top level.
source_filename = "a \22quoted\22 name.cu"
module asm ".globl marker"

%opaque = type opaque
%0 = type <{ i8, %later }>
%later = type {}
%word = type i32
$group = comdat largest
$inline = comdat any

@0 = private unnamed_addr constant [4 x i8] c"\FF\\a\00", align 1
@"é" = internal addrspace(3) global [2 x <2 x half>] undef, section "s", partition "p", align 16
@counter = dso_local hidden thread_local(localexec) local_unnamed_addr global %word 300, comdat($group), !note !0
@outside = external dllimport externally_initialized global %opaque
@shared = common global [2 x i32] [i32 0, i32 0], code_model "large", no_sanitize_address #0
@packed = weak_odr protected global %0 <{ i8 200, %later {} }>
@wide = global { i129, i256, i1 } { i129 -1, i256 340282366920938463463374607431768211456, i1 1 }
@hex = global [2 x i64] [i64 u0xFFFFFFFFFFFFFFFF, i64 s0x0F]
@floats = global { bfloat, x86_fp80, fp128, ppc_fp128, double, half } { bfloat 1.5, x86_fp80 0xK4000A000000000000000, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001, double 1.0e-310, half -2.0 }
@inside = global ptr getelementptr inbounds nuw inrange(-4, 4) ([2 x i32], ptr @shared, i64 0, i64 1)
@distance = global i32 trunc (i64 sub (i64 ptrtoint (ptr @inside to i64), i64 ptrtoint (ptr @0 to i64)) to i32)
@generic = global ptr addrspacecast (ptr addrspace(3) @"é" to ptr)
@special = global [3 x ptr] [ptr dso_local_equivalent @inline, ptr no_cfi @inline, ptr ptrauth (ptr @inline, i32 0, i64 7)]
@llvm.used = appending global [1 x ptr] [ptr @counter], section "llvm.metadata"
@second = alias i32, getelementptr (i32, ptr @hex, i64 1)
@other.name = weak alias void (), ptr @inline
@chosen = ifunc void (), ptr @resolver

define linkonce_odr cc 10 void @inline() unnamed_addr uwtable(sync) vscale_range(1,4) section "t" comdat align 32 gc "shadow-stack" prefix i32 1 prologue i8 2 !note !0 {
  ret void
}
define ptr @resolver() { ret ptr @inline }
declare !note !1 extern_weak ptr @allocate(i64 allocalign, i64) allocsize(1) allockind("alloc,aligned")
declare void @types(ptr sret(%later) initializes((0, 4), (8, 12)) "k", target("spirv.Image", void, 1, 0), <vscale x 2 x i64>)  "x" /* a comment */
attributes #0 = { "bss-section"="b" }

!named.list = !{!0, !1}
!\31st = !{}
!0 = distinct !{!0, null, !"text\0A", ptr @counter, !{i1 true}}
!1 = !{}
; -----
; Typed pointers, and intrinsics that have since been renamed or changed.
%struct.S = type { i32, %struct.S* }
@table = addrspace(4) global [2 x i32] zeroinitializer
declare void @llvm.nvvm.barrier0()
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare void @llvm.lifetime.start(i64, i8* nocapture) argmemonly
declare i32 @llvm.ctlz.i32(i32)
define void @old(%struct.S* %s, float addrspace(1)* %sum, void (i32)* %callback) readnone {
  %bytes = bitcast %struct.S* %s to i8*
  call void @llvm.lifetime.start(i64 4, i8* %bytes)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %bytes, i8* %bytes, i64 4, i32 4, i1 false)
  %n = load i32, i32 addrspace(4)* getelementptr ([2 x i32], [2 x i32] addrspace(4)* @table, i32 0, i32 1)
  %zeros = call i32 @llvm.ctlz.i32(i32 %n)
  %before = call float @llvm.nvvm.atomic.load.add.f32.p1f32(float addrspace(1)* %sum, float 1.0)
  call void @llvm.nvvm.barrier0()
  ret void
}
; -----
; Debug info, with every kind of record.
define void @debugged(i32 %a, ptr %p) !dbg !3 {
    #dbg_value(i32 %later, !5, !DIExpression(), !6)
    #dbg_value(!DIArgList(i32 %a, i32 7), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !6)
    #dbg_declare(ptr %p, !5, !DIExpression(DW_OP_deref), !DILocation(line: 2, scope: !3))
  %later = add i32 %a, 1, !dbg !6
  store i32 %later, ptr %p, !DIAssignID !8
    #dbg_assign(i32 %later, !5, !DIExpression(), !8, ptr %p, !DIExpression(), !6)
    #dbg_label(!7, !6)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "clang", isOptimized: true, emissionKind: FullDebug, nameTableKind: None)
!1 = !DIFile(filename: "k.cu", directory: "C:\\src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "debugged", file: !1, line: 1, type: !DISubroutineType(types: !{null}), flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocalVariable(name: "a", arg: 1, scope: !3, file: !1, line: 1, type: !4)
!6 = !DILocation(line: 1, column: 5, scope: !3)
!7 = !DILabel(scope: !3, name: "out", file: !1, line: 3)
!8 = distinct !DIAssignID()
; -----
; Directives that do not change what the code does.
define i32 @ordered(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
  uselistorder i32 %x, { 1, 0 }
}
^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
