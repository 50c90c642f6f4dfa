func.func @constant() {
  %r = arith.constant dense<1> : vector<[4]xi32>
  return
}

func.func @constant_2() {
  %r = arith.constant dense<1> : vector<2xui8>
  return
}

func.func @extsi(%a: vector<4xi8>) {
  %r = arith.extsi %a : vector<4xi8> to vector<4xi32>
  return
}

func.func @truncf(%a: f64) {
  %r = arith.truncf %a : f64 to f32
  return
}

func.func @bitcast(%a: f32) {
  %r = arith.bitcast %a : f32 to i32
  return
}

func.func @index_cast(%a: memref<4xindex>) {
  %r = arith.index_cast %a : memref<4xindex> to memref<4xi32>
  return
}

func.func @casts(%a: index) {
  %r = index.casts %a : index to i32
  return
}

func.func @select(%c: i1, %a: vector<4xf32>) {
  %r = arith.select %c, %a, %a : vector<4xf32>
  return
}

func.func @select_2(%c: vector<4xi1>, %a: vector<4xf32>) {
  %r = arith.select %c, %a, %a : vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @f() {
  %r = arith.constant 1 : si32 // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = arith.constant "text" : i32 // error: ir/invalid-constant
  return
}

// -----

func.func @f(%a: i32) {
  %r = arith.extsi %a : i32 to i32 // error: ir/cast
  return
}

// -----

func.func @f(%a: i32) {
  %r = arith.extui %a : i32 to i8 // error: ir/cast
  return
}

// -----

func.func @f(%a: f16) {
  %r = arith.extf %a : f16 to bf16 // error: ir/cast
  return
}

// -----

func.func @f(%a: f32) {
  %r = arith.truncf %a : f32 to f64 // error: ir/cast
  return
}

// -----

func.func @f(%a: i8) {
  %r = arith.trunci %a : i8 to i32 // error: ir/cast
  return
}

// -----

func.func @f(%a: f32, %s: f8E8M0FNU) {
  %r = arith.scaling_extf %a, %s : f32, f8E8M0FNU to f16 // error: ir/cast
  return
}

// -----

func.func @f(%a: f32) {
  %r = arith.bitcast %a : f32 to i64 // error: ir/cast
  return
}

// -----

func.func @f(%a: tensor<?xi32>) {
  %r = arith.sitofp %a : tensor<?xi32> to tensor<4xf32> // error: ir/cast
  return
}

// -----

func.func @f(%a: i32) {
  %r = arith.index_cast %a : i32 to i64 // error: ir/cast
  return
}

// -----

func.func @f(%a: index) {
  %r = arith.index_castui %a : index to index // error: ir/cast
  return
}

// -----

func.func @f(%a: i32) {
  %r = index.castu %a : i32 to i64 // error: ir/cast
  return
}

// -----

func.func @f(%c: tensor<?xi1>, %a: tensor<4xf32>) {
  %r = arith.select %c, %a, %a : tensor<?xi1>, tensor<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%a: i32) {
  "builtin.unrealized_conversion_cast"(%a) : (i32) -> () // error: ir/cast
  return
}
