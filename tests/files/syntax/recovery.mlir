// Each slip gives one fault, and what is round it is still checked.
func.func @header(%a: i32, %b i32) -> i32 { // error: syntax/unexpected-token
  %sum = arith.addi %a, %b : i32
  %wrong = arith.negf %sum : f32 // error: ir/type-mismatch
  return %sum : i32
}
func.func @caller(%a: i32) {
  %r = call @header(%a, %a) : (i32, i32) -> i32
  %cut = arith.addi %r, // error: syntax/unexpected-token
  %next = arith.muli %cut, %cut : i32
  %open = arith.addi %a, %a {k.mark : i32 // error: syntax/unexpected-token
  %typo = arith.adi %a, %a : i32 // error: syntax/unknown-op
  %less = arith.cmpi lt, %typo, %a : i32 // error: syntax/unexpected-token
  scf.for %i = %a too %a step %a : i32 { // error: syntax/unexpected-token
    %j = arith.addi %i, %nobody : i32 // error: ir/undefined-name
  }
  return
}
// -----
func.func @names(%a: i32, %c: i1) {
  %a = arith.constant 1 : i32 // error: ir/redefined-name
  %low, %high, %third = arith.mulsi_extended %a, %a : i32 // error: ir/operand
  %both:2 = arith.mulsi_extended %a, %a : i32
  %x = arith.addi %both#1, %both#2 : i32 // error: ir/undefined-name
  scf.if %c {
    %inner = arith.constant 2 : i32
    call @names(%a, %c) : (i32, i1) -> () // error: syntax/unknown-op
  }
  %y = arith.addi %inner, %a : i32 // error: ir/undefined-name
  cf.br ^nowhere // error: ir/undefined-name
}
// -----
#twice = 1
#twice = 2 // error: ir/redefined-name
#cut = [1, // error: syntax/unexpected-token
#big = 256 : i8 // error: ir/invalid-constant
#whole = 1 : f32 // error: ir/invalid-constant
#short = dense<[1, 2]> : vector<3xi32> // error: ir/invalid-constant
#square = affine_map<(i, j) -> (i * j)> // error: ir/attribute
#key = #nvvm.target<chips = "sm_80"> // error: ir/attribute
#early = [#cut, #late] // error: ir/undefined-name
#late = {a = 1, a = 2} // error: ir/attribute
!empty = vector<0xf32> // error: ir/invalid-type
!layout = memref<4xf32, strided<[1, 1]>> // error: ir/invalid-type
!typed = !llvm.ptr<f32> // error: syntax/unexpected-token
!one = !llvm.struct<"s", (i32)>
!two = !llvm.struct<"s", (i64)> // error: ir/invalid-type
// -----
func.func @open() { // error: syntax/unexpected-token
  return
