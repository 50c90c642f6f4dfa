func.func @load(%m: memref<8x8xf32>, %i: index) {
  %r = vector.load %m[%i, %i] : memref<8x8xf32>, vector<4xf32>
  return
}

func.func @load_2(%m: memref<8xf32, strided<[2]>>, %i: index) {
  %r = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<1xf32>
  return
}

func.func @maskedload(%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>) {
  %r = vector.maskedload %m[%i], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  return
}

func.func @expandload(%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>) {
  %r = vector.expandload %m[%i], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  return
}

func.func @gather(%m: memref<8xf32>, %i: index, %at: vector<4xi32>, %k: vector<4xi1>, %v: vector<4xf32>) {
  %r = vector.gather %m[%i][%at], %k, %v : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i][%at], %k, %v : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}

func.func @transfer_read(%m: memref<8x8xf32>, %i: index, %x: f32, %k: vector<2x4xi1>) {
  %r = vector.transfer_read %m[%i, %i], %x, %k {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<8x8xf32>, vector<4x2xf32>
  return
}

func.func @transfer_read_2(%m: memref<8xf32>, %i: index, %x: f32) {
  %r = vector.transfer_read %m[%i], %x {permutation_map = affine_map<(i) -> (0, i)>} : memref<8xf32>, vector<4x2xf32>
  return
}

func.func @transfer_write(%m: memref<8xvector<4xf32>>, %i: index, %v: vector<2x4xf32>) {
  vector.transfer_write %v, %m[%i] : vector<2x4xf32>, memref<8xvector<4xf32>>
  return
}

func.func @transfer_write_2(%t: tensor<8xf32>, %i: index, %v: vector<4xf32>) {
  %r = vector.transfer_write %v, %t[%i] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
  return
}

func.func @type_cast(%m: memref<2x4xf32>) {
  %r = vector.type_cast %m : memref<2x4xf32> to memref<vector<2x4xf32>>
  return
}

func.func @mask(%k: vector<4xi1>, %v: vector<4xf32>) {
  %r = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[2]>>, %i: index) {
  %r = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<4xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  %r = vector.load %m[%i] : memref<8xf32>, vector<2x4xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<4xf16>) {
  vector.store %v, %m[%i] : memref<8xf32>, vector<4xf16> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xvector<2xf32>>, %i: index) {
  %r = vector.load %m[%i] : memref<8xvector<2xf32>>, vector<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %k: vector<2xi1>, %v: vector<4xf32>) {
  vector.maskedstore %m[%i], %k, %v : memref<8xf32>, vector<2xi1>, vector<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<2xf32>) {
  %r = vector.expandload %m[%i], %k, %v : memref<8xf32>, vector<4xi1>, vector<2xf32> into vector<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %at: vector<2xi32>, %k: vector<4xi1>, %v: vector<4xf32>) {
  vector.scatter %m[%i][%at], %k, %v : memref<8xf32>, vector<2xi32>, vector<4xi1>, vector<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8x8xf32>, %i: index, %x: f32) {
  %r = vector.transfer_read %m[%i], %x : memref<8x8xf32>, vector<4xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %x: f32) {
  %r = vector.transfer_read %m[%i], %x {in_bounds = [true, true]} : memref<8xf32>, vector<4xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %x: f32) {
  %r = vector.transfer_read %m[%i], %x {permutation_map = affine_map<(i) -> (i + 1)>} : memref<8xf32>, vector<4xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<4xf32>) {
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<8xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<3xi8>) {
  vector.transfer_write %v, %m[%i] : vector<3xi8>, memref<8xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  %r = vector.type_cast %m : memref<2x4xf32> to memref<vector<8xf32>> // error: ir/cast
  return
}

// -----

func.func @f(%k: vector<2xi1>, %v: vector<4xf32>) {
  %r = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<2xi1> -> f32 // error: ir/type-mismatch
  return
}

// -----

func.func @f(%k: vector<4xi1>, %v: vector<4xf32>) {
  %r = vector.mask %k { arith.negf %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32> // error: ir/region
  return
}

// -----

func.func @f(%k: vector<4xi1>, %v: vector<4xf32>, %x: f32) {
  %r = vector.mask %k, %x { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32 // error: ir/op-rule
  return
}
