func.func @subview(%m: memref<8x8xf32>) {
  %r = memref.subview %m[2, 1] [2, 3] [1, 2] : memref<8x8xf32> to memref<2x3xf32, strided<[8, 2], offset: 17>>
  return
}

func.func @subview_2(%m: memref<8x8xf32>, %i: index) {
  %r = memref.subview %m[%i, 0] [1, %i] [1, 1] : memref<8x8xf32> to memref<?xf32, strided<[1], offset: ?>>
  return
}

func.func @subview_3(%m: memref<8x8xf32>) {
  %r = memref.subview %m[0, 0] [1, 1] [1, 1] : memref<8x8xf32> to memref<1xf32, strided<[8]>>
  return
}

func.func @subview_4(%m: memref<8x8xf32>) {
  %r = memref.subview %m[0, 0] [1, 1] [1, 1] : memref<8x8xf32> to memref<1xf32>
  return
}

func.func @subview_5(%m: memref<?x?xf32>) {
  %r = memref.subview %m[0, 2] [2, 2] [1, 1] : memref<?x?xf32> to memref<2x2xf32, affine_map<(i, j)[s] -> (i * s + j + 2)>>
  return
}

func.func @subview_6(%m: memref<8xf32>) {
  %r = memref.subview %m[7] [4] [-2] : memref<8xf32> to memref<4xf32, strided<[-2], offset: 7>>
  return
}

func.func @reinterpret_cast(%m: memref<*xf32>) {
  %r = memref.reinterpret_cast %m to offset: [2], sizes: [4, 2], strides: [2, 1] : memref<*xf32> to memref<?x2xf32, strided<[2, 1], offset: ?>>
  return
}

func.func @expand_shape(%m: memref<?xf32>, %i: index) {
  %r = memref.expand_shape %m [[0, 1]] output_shape [%i, 4] : memref<?xf32> into memref<?x4xf32>
  return
}

func.func @expand_shape_2(%m: memref<8xf32, strided<[2]>>) {
  %r = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xf32, strided<[2]>> into memref<2x4xf32, strided<[8, 2]>>
  return
}

func.func @expand_shape_3(%m: memref<f32>) {
  %r = memref.expand_shape %m [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
  return
}

func.func @collapse_shape(%m: memref<2x4xf32, strided<[8, 2]>>) {
  %r = memref.collapse_shape %m [[0, 1]] : memref<2x4xf32, strided<[8, 2]>> into memref<8xf32, strided<[2]>>
  return
}

func.func @transpose(%m: memref<2x4xf32>) {
  %r = memref.transpose %m (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
  return
}

func.func @extract_strided_metadata(%m: memref<?xf32, 3>) {
  %r:4 = memref.extract_strided_metadata %m : memref<?xf32, 3> -> memref<f32, 3>, index, index, index
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  %r = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<8x8xf32> to memref<2x2xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  %r = memref.subview %m[2] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  %r = memref.subview %m[0] [2] [1] : memref<8xf32> to memref<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  %r = memref.subview %m[6] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 6>> // error: ir/index
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  %r = memref.subview %m[0] [2] [1] : memref<8x8xf32> to memref<2xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  %r = memref.subview %m[-1] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: -1>> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<2x2xf32, affine_map<(i, j) -> (j, i)>>) {
  %r = memref.subview %m[0, 0] [1, 1] [1, 1] : memref<2x2xf32, affine_map<(i, j) -> (j, i)>> to memref<f32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  %r = memref.reinterpret_cast %m to offset: [2], sizes: [4], strides: [1] : memref<*xf32> to memref<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<*xf32>, %i: index) {
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [%i], strides: [1] : memref<*xf32> to memref<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  %r = memref.expand_shape %m [[0, 1]] output_shape [3, 4] : memref<8xf32> into memref<3x4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  %r = memref.expand_shape %m [[0, 1]] output_shape [4, 2] : memref<8xf32> into memref<2x4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[2]>>) {
  %r = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xf32, strided<[2]>> into memref<2x4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<2x4xf32, strided<[8, 1]>>) {
  %r = memref.collapse_shape %m [[0, 1]] : memref<2x4xf32, strided<[8, 1]>> into memref<8xf32, strided<[1]>> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  %r = memref.collapse_shape %m [[1, 0]] : memref<2x4xf32> into memref<8xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  %r = memref.collapse_shape %m [[0]] : memref<2x4xf32> into memref<2xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  %r = memref.transpose %m (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<2x2xf32>) {
  %r = memref.transpose %m (i, j) -> (i, i) : memref<2x2xf32> to memref<2x2xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%m: memref<?xf32, 3>) {
  %r:4 = memref.extract_strided_metadata %m : memref<?xf32, 3> -> memref<f32>, index, index, index // error: ir/type-mismatch
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  %r:2 = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index // error: ir/op-rule
  return
}
