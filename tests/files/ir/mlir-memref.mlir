func.func @load(%m: memref<4x?xf32>, %i: index) {
  %r = memref.load %m[%i, %i] : memref<4x?xf32>
  return
}

func.func @alloc(%n: index) {
  %r = memref.alloc(%n)[%n] : memref<?x4xf32, strided<[4, 1], offset: ?>>
  return
}

func.func @realloc(%m: memref<4xf32>, %n: index) {
  %r = memref.realloc %m(%n) : memref<4xf32> to memref<?xf32>
  return
}

func.func @view(%m: memref<64xi8, 3>, %n: index) {
  %r = memref.view %m[%n][%n] : memref<64xi8, 3> to memref<?x4xf32, 3>
  return
}

func.func @assume_alignment(%m: memref<4xf32>) {
  %r = memref.assume_alignment %m, 16 : memref<4xf32>
  return
}

func.func @atomic_rmw(%m: memref<f32>, %x: f32) {
  %r = memref.atomic_rmw addf %x, %m[] : (f32, memref<f32>) -> f32
  return
}

func.func @atomic_rmw_2(%m: memref<i32>, %x: i32) {
  %r = memref.atomic_rmw maxnumf %x, %m[] : (i32, memref<i32>) -> i32
  return
}

func.func @generic_atomic_rmw(%m: memref<4xf32>, %i: index) {
  %r = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  }
  return
}

func.func @cast(%m: memref<4x4xf32>) {
  %r = memref.cast %m : memref<4x4xf32> to memref<?x4xf32, strided<[?, 1], offset: ?>>
  return
}

func.func @cast_2(%m: memref<4x4xf32>) {
  %r = memref.cast %m : memref<4x4xf32> to memref<4x4xf32, affine_map<(i, j)[s] -> (i * 4 + j + s)>>
  return
}

func.func @cast_3(%m: memref<4xf32>) {
  %r = memref.cast %m : memref<4xf32> to memref<*xf32>
  return
}

func.func @memory_space_cast(%m: memref<4xf32>) {
  %r = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 3>
  return
}

func.func @distinct_objects(%m: memref<4xf32>, %n: memref<2xi8>) {
  %r:2 = memref.distinct_objects %m, %n : memref<4xf32>, memref<2xi8>
  return
}

func.func @dma_start(%m: memref<4xf32>, %t: memref<i32>, %i: index) {
  memref.dma_start %m[%i], %m[%i], %i, %t[], %i, %i : memref<4xf32>, memref<4xf32>, memref<i32>
  return
}

func.func @reshape(%m: memref<8xf32>, %s: memref<2xindex>) {
  %r = memref.reshape %m(%s) : (memref<8xf32>, memref<2xindex>) -> memref<2x4xf32>
  return
}

memref.global constant @table : memref<2xi32> = dense<[1, 2]>
func.func @read() {
  %r = memref.get_global @table : memref<2xi32>
  return
}

// -----

func.func @f(%m: memref<4x?xf32>, %i: index) {
  %r = memref.load %m[%i] : memref<4x?xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<f32>, %i: index, %x: f32) {
  memref.store %x, %m[%i] : memref<f32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  memref.prefetch %m[], read, locality<3>, data : memref<4xf32> // error: ir/op-rule
  return
}

// -----

func.func @f() {
  %r = memref.alloc() : memref<?xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%n: index) {
  %r = memref.alloca(%n) : memref<4xf32> // error: ir/op-rule
  return
}

// -----

func.func @f() {
  %r = memref.alloc() : memref<4xf32, affine_map<(i)[s] -> (i + s)>> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %r = memref.realloc %m : memref<4xf32> to memref<?xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %r = memref.realloc %m : memref<4xf32> to memref<8xf32, 3> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<64xi8, 3>, %n: index) {
  %r = memref.view %m[%n][] : memref<64xi8, 3> to memref<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<64xi8>, %n: index) {
  %r = memref.view %m[%n][] : memref<64xi8> to memref<4xf32, strided<[2]>> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %r = memref.assume_alignment %m, 12 : memref<4xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  %r = memref.atomic_rmw addi %x, %m[] : (f32, memref<f32>) -> f32 // error: ir/operand
  return
}

// -----

func.func @f(%m: memref<i32>, %x: i32) {
  %r = memref.atomic_rmw maximumf %x, %m[] : (i32, memref<i32>) -> i32 // error: ir/operand
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  %r = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %i : index // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  %r = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%old: f32):
    %x = memref.load %m[%i] : memref<4xf32> // error: ir/region
    memref.atomic_yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<1x4xf32>) {
  %r = memref.cast %m : memref<1x4xf32> to memref<1x4xf32, strided<[8, 1]>> // error: ir/cast
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %r = memref.cast %m : memref<4xf32> to memref<8xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %r = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[2]>> // error: ir/cast
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  %r = memref.cast %m : memref<*xf32> to memref<*xf32> // error: ir/cast
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %r = memref.cast %m : memref<4xf32> to memref<4xf32, 3> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %r = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 3> // error: ir/cast
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %r = "memref.distinct_objects"(%m) : (memref<4xf32>) -> memref<8xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<f32>, %i: index) {
  "memref.dma_start"(%m, %m, %i, %m, %i) : (memref<f32>, memref<f32>, index, memref<f32>, index) -> () // error: ir/op-rule
  return
}

// -----

func.func @f(%t: memref<1xi32>, %i: index) {
  memref.dma_wait %t[], %i : memref<1xi32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<8xf32>, %s: memref<?xindex>) {
  %r = memref.reshape %m(%s) : (memref<8xf32>, memref<?xindex>) -> memref<2x4xf32> // error: ir/op-rule
  return
}

// -----

memref.global @table : memref<2xi32>
%r = memref.get_global @table : memref<4xi32> // error: ir/type-mismatch

// -----

%r = memref.get_global @table : memref<4xi32> // error: ir/symbol

// -----

func.func private @table()
%r = memref.get_global @table : memref<4xi32> // error: ir/symbol

// -----

"memref.global"() <{sym_name = "g", type = memref<?xf32>}> : () -> () // error: ir/op-rule

// -----

"memref.global"() <{sym_name = "g", type = memref<2xi32>, initial_value = dense<1> : tensor<4xi32>}> : () -> () // error: ir/type-mismatch

// -----

"memref.global"() <{sym_name = "g", type = memref<2xi32>, initial_value = 1 : i32}> : () -> () // error: ir/invalid-constant

// -----

%r = memref.alloca() : memref<4xf32> // error: ir/region
