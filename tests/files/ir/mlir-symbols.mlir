func.func private @get(i32 {my.note}) -> f32
func.func @call(%x: i32) -> f32 {
  %f = func.constant @get : (i32) -> f32
  %r = call @get(%x) : (i32) -> f32
  return %r : f32
}
module @inner attributes {my.note} {
  func.func private @get()
}

// -----

func.func private @f()
memref.global @f : memref<f32> // error: ir/symbol

// -----

func.func @f() // error: ir/symbol

// -----

"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "hidden"}> ({}) : () -> () // error: ir/symbol

// -----

func.func @f() {
  func.func private @inner() // error: ir/symbol
  return
}

// -----

func.func @f() {
  call @missing() : () -> () // error: ir/symbol
  return
}

// -----

func.func private @outer()
module {
  func.call @outer() : () -> () // error: ir/symbol
}

// -----

llvm.func @g()
func.call @g() : () -> () // error: ir/symbol

// -----

func.func @f(%x: i32) {
  call @f() : () -> () // error: ir/type-mismatch
  return
}

// -----

func.func @f() {
  %r = call @f() : () -> i32 // error: ir/type-mismatch
  return
}

// -----

func.func @f() {
  %r = func.constant @f : () -> i32 // error: ir/type-mismatch
  return
}

// -----

func.func @f() -> i32 {
  return // error: ir/type-mismatch
}

// -----

func.func @f(%x: f32) -> i32 {
  return %x : f32 // error: ir/type-mismatch
}

// -----

"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({ // error: ir/type-mismatch
  func.return
}) : () -> ()

// -----

func.func private @f(i32 {note}) // error: ir/attribute

// -----

"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "private", res_attrs = [{}]}> ({}) : () -> () // error: ir/attribute

// -----

module attributes {note} {} // error: ir/attribute
