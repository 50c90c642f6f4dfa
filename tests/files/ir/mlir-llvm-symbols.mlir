llvm.func @g(i32, ...) -> f32
llvm.func @f(%i: i32, %p: !llvm.ptr) -> f32 {
  %r = llvm.call @g(%i, %p) vararg(!llvm.func<f32 (i32, ...)>) : (i32, !llvm.ptr) -> f32
  llvm.call %p(%i) : !llvm.ptr, (i32) -> ()
  llvm.return %r : f32
}

// -----

llvm.func @g(i32, ...)
llvm.func @f(%i: i32) {
  llvm.call @g(%i) : (i32) -> () // error: ir/call
  llvm.return
}

// -----

llvm.func @g(i32)
llvm.func @f(%i: i32) {
  llvm.call @g(%i) vararg(!llvm.func<void (i32)>) : (i32) -> () // error: ir/call
  llvm.return
}

// -----

llvm.func @g(i64)
llvm.func @f(%i: i32) {
  llvm.call @g(%i) : (i32) -> () // error: ir/type-mismatch
  llvm.return
}

// -----

llvm.func @g() -> i32
llvm.func @f() {
  llvm.call @g() : () -> () // error: ir/type-mismatch
  llvm.return
}

// -----

llvm.func @f() {
  llvm.call @g() : () -> () // error: ir/symbol
  llvm.return
}

// -----

func.func private @g()
llvm.func @f() {
  llvm.call @g() : () -> () // error: ir/symbol
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  llvm.call %i() : i32, () -> () // error: ir/call
  llvm.return
}

// -----

#file = #llvm.di_file<"a.c" in "">
#sub = #llvm.di_subprogram<scope = #file, name = "f", file = #file>
llvm.func @f() {
  llvm.call @f() : () -> () loc(unknown) // error: ir/call
  llvm.return
} loc(fused<#sub>["a.c":1:1])

// -----

llvm.func @f() -> i32 {
  llvm.return // error: ir/type-mismatch
}

// -----

llvm.func @f(%i: i32) -> i64 {
  llvm.return %i : i32 // error: ir/type-mismatch
}

// -----

llvm.func internal @f() // error: ir/op-rule

// -----

llvm.func common @f() { // error: ir/global
  llvm.return
}

// -----

llvm.func @f() attributes {no_inline, always_inline} { // error: ir/op-rule
  llvm.return
}

// -----

llvm.func @f() attributes {optimize_none} { // error: ir/op-rule
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(index)>) { // error: ir/invalid-type
  llvm.return
}

// -----

llvm.func @g()
llvm.func @f() attributes {personality = @g} {
  %z = llvm.mlir.zero : !llvm.ptr
  llvm.invoke @g() to ^a unwind ^b : () -> ()
^a:
  llvm.return
^b:
  %e = llvm.landingpad (catch %z : !llvm.ptr) : i32
  llvm.resume %e : i32
}

// -----

llvm.func @g()
llvm.func @f() attributes {personality = @g} {
  llvm.invoke @g() to ^a unwind ^a : () -> () // error: ir/exception-handling
^a:
  llvm.return
}

// -----

llvm.func @f() {
  %e = llvm.landingpad cleanup : i32 // error: ir/exception-handling
  llvm.return
}

// -----

llvm.func @f() attributes {personality = @f} {
  %e = llvm.landingpad : i32 // error: ir/exception-handling
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) attributes {personality = @f} {
  %e = llvm.landingpad (catch %p : !llvm.ptr) : i32 // error: ir/exception-handling
  llvm.return
}

// -----

llvm.func @f(%l: i64) attributes {personality = @f} {
  %e = llvm.landingpad cleanup : i32
  llvm.resume %l : i64 // error: ir/exception-handling
}

// -----

llvm.comdat @all {
  llvm.comdat_selector @any any
}
llvm.mlir.global common @zero(0.0 : f32) comdat(@all::@any) {addr_space = 3 : i32, alignment = 4 : i64} : f32
llvm.mlir.global @text("ab") : !llvm.array<2 x i8>
llvm.mlir.global @address() : !llvm.ptr<3> {
  %p = llvm.mlir.addressof @zero : !llvm.ptr<3>
  llvm.return %p : !llvm.ptr<3>
}
llvm.mlir.alias private @other : f32 {
  %p = llvm.mlir.addressof @zero : !llvm.ptr<3>
  llvm.return %p : !llvm.ptr<3>
}

// -----

llvm.mlir.global @g() : index // error: ir/invalid-type

// -----

llvm.mlir.global @g("ab") : !llvm.array<3 x i8> // error: ir/invalid-constant

// -----

llvm.mlir.global common @g(1 : i32) : i32 // error: ir/global

// -----

llvm.mlir.global appending @g() : i32 // error: ir/global

// -----

llvm.mlir.global @g() {alignment = 3 : i64} : i32 // error: ir/alignment

// -----

llvm.mlir.global @g() comdat(@all::@any) : i32 // error: ir/symbol

// -----

llvm.mlir.global @g() : !llvm.target<"other"> // error: ir/invalid-type

// -----

llvm.mlir.global @g() : i64 {
  %c = llvm.mlir.constant(1 : i32) : i32
  llvm.return %c : i32 // error: ir/type-mismatch
}

// -----

llvm.mlir.global @g(1 : i32) : i32 { // error: ir/global
  %c = llvm.mlir.constant(1 : i32) : i32
  llvm.return %c : i32
}

// -----

llvm.mlir.global @g() : i32 {
  %p = llvm.mlir.addressof @g : !llvm.ptr
  %c = llvm.load %p : !llvm.ptr -> i32 // error: ir/global
  llvm.return %c : i32
}

// -----

llvm.mlir.global @g() {addr_space = 3 : i32} : i32
llvm.func @f() {
  %p = llvm.mlir.addressof @g : !llvm.ptr // error: ir/type-mismatch
  llvm.return
}

// -----

llvm.func @f() {
  %p = llvm.mlir.addressof @g : !llvm.ptr // error: ir/symbol
  llvm.return
}

// -----

llvm.mlir.alias private @a : i32 {
  %c = llvm.mlir.constant(1 : i32) : i32
  llvm.return %c : i32 // error: ir/global
}

// -----

llvm.mlir.alias common @a : i32 { // error: ir/op-rule
  %p = llvm.mlir.zero : !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// -----

llvm.func @pick() -> !llvm.ptr {
  %p = llvm.blockaddress <function = @pick, tag = <id = 1>> : !llvm.ptr
  llvm.blocktag <id = 1>
  llvm.return %p : !llvm.ptr
}
llvm.mlir.ifunc external @f : !llvm.func<void ()>, !llvm.ptr @pick
llvm.mlir.global_ctors ctors = [@pick], priorities = [0 : i32], data = [#llvm.zero]

// -----

llvm.func @pick() -> !llvm.ptr
llvm.mlir.ifunc external @f : !llvm.func<void ()>, !llvm.ptr @pick // error: ir/global

// -----

llvm.func @pick() {
  llvm.return
}
llvm.mlir.ifunc external @f : !llvm.func<void ()>, !llvm.ptr @pick // error: ir/global

// -----

llvm.func @f() {
  %p = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr // error: ir/symbol
  llvm.return
}

// -----

llvm.func @f() {
  llvm.blocktag <id = 1>
  llvm.blocktag <id = 1> // error: ir/redefined-name
  llvm.return
}

// -----

llvm.func extern_weak @g()
llvm.func @f() {
  %p = llvm.dso_local_equivalent @g : !llvm.ptr // error: ir/global
  llvm.return
}

// -----

llvm.func @f()
llvm.mlir.global_ctors ctors = [@f], priorities = [0 : i32], data = [#llvm.zero] // error: ir/global

// -----

llvm.mlir.global_dtors dtors = [], priorities = [0 : i32], data = [] // error: ir/global

// -----

llvm.comdat @all {
  llvm.func @f() // error: ir/global
}

// -----

llvm.func @f() {
  llvm.linker_options ["-lm"] // error: ir/global
  llvm.return
}

// -----

llvm.module_flags [1 : i32] // error: ir/attribute

// -----

llvm.func @declared() {
}
