define void @f(i32 %i) {
  #dbg_value(i32 %i, !0, !DIExpression(), !0)
  call void @llvm.dbg.value(metadata i32 1, metadata !0, metadata !0) ; error: ir/metadata
  ret void
}
!0 = !{}
; -----
!0 = !DIExpression(-1) ; error: syntax/unexpected-token
; -----
!0 = !DIBasicType(name: "a", size: -1) ; error: syntax/unexpected-token
; -----
!0 = !DILocation(line: 1, scope: null) ; error: ir/metadata
; -----
!0 = !DILocation(line: true, scope: !0) ; error: syntax/unexpected-token
; -----
!0 = !DILocation(line: 1, column: 70000, scope: !0) ; error: syntax/unexpected-token
; -----
!0 = !DISubprogram(name: "a", spFlags: DISPFlagDefinition) ; error: ir/metadata
; -----
!0 = !DISubprogram(name: "a") ; error: ir/metadata
; -----
!0 = !DIFile(filename: "a", directory: "b", checksumkind: CSK_MD5) ; error: ir/metadata
; -----
!0 = distinct !DICompileUnit(file: !1) ; error: ir/metadata
!1 = !DIFile(filename: "a", directory: "b")
; -----
!0 = !DISubrange(count: -2) ; error: syntax/unexpected-token
; -----
define void @f(i32 %i) {
  call void @llvm.dbg.value(metadata i32 1, metadata !0, metadata !0)
  #dbg_value(i32 %i, !0, !DIExpression(), !0) ; error: ir/metadata
  ret void
}
!0 = !{}
; -----
!0 = !DISubprogram(name: "a", spFlags: 8) ; error: ir/metadata
; -----
!0 = !DILexicalBlock(scope: null) ; error: ir/metadata
; -----
!0 = !DILocalVariable(scope: null) ; error: ir/metadata
; -----
!0 = !DILabel(scope: null, name: "a", file: null, line: 1) ; error: ir/metadata
; -----
!0 = distinct !DICompileUnit(language: 1, file: null) ; error: ir/metadata
; -----
!0 = !DIBasicType(tag: DW_ATE_signed) ; error: syntax/unexpected-token
; -----
!0 = !DIBasicType(encoding: DW_TAG_member) ; error: syntax/unexpected-token
; -----
!0 = !DIBasicType(flags: DISPFlagPure) ; error: syntax/unexpected-token
; -----
!0 = !DIGlobalVariable(isLocal: 1) ; error: syntax/unexpected-token
; -----
!0 = !DIGlobalVariable(line: 1 | 2) ; error: syntax/unexpected-token
; -----
!0 = !DIExpression(DW_OP_foo) ; error: syntax/unexpected-token
; -----
!0 = !DIBasicType(tag: DW_TAG_base_typ) ; error: syntax/unexpected-token
; -----
!0 = !DIBasicType(name: "a", flags: DIFlagPublic | DIFlagFoo) ; error: syntax/unexpected-token
; -----
!0 = !DIBasicType(name: "a", flags: DIFlagLargest) ; error: syntax/unexpected-token
; -----
!0 = !DIBasicType(flags: DIFlagZero) ; error: syntax/unexpected-token
