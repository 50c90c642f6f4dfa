func.func @bitcast(%v: vector<2x4xf32>) {
  %r = vector.bitcast %v : vector<2x4xf32> to vector<2x8xi16>
  return
}

func.func @broadcast(%v: vector<1x4xf32>) {
  %r = vector.broadcast %v : vector<1x4xf32> to vector<3x[2]x4xf32>
  return
}

func.func @shape_cast(%v: vector<2x4xf32>) {
  %r = vector.shape_cast %v : vector<2x4xf32> to vector<8xf32>
  return
}

func.func @create_mask(%n: index) {
  %r = vector.create_mask %n, %n : vector<2x4xi1>
  return
}

func.func @constant_mask() {
  %r = vector.constant_mask [1, 4] : vector<2x[4]xi1>
  return
}

func.func @extract(%v: vector<2x4xf32>, %i: index) {
  %r = vector.extract %v[%i, -1] : f32 from vector<2x4xf32>
  return
}

func.func @extract_2(%v: vector<2x4xf32>) {
  %r = vector.extract %v[1] : vector<4xf32> from vector<2x4xf32>
  return
}

func.func @extract_3(%v: vector<4xf32>) {
  %r = vector.extract %v[1] : vector<1xf32> from vector<4xf32>
  return
}

func.func @insert(%x: vector<4xf32>, %v: vector<2x4xf32>) {
  %r = vector.insert %x, %v[1] : vector<4xf32> into vector<2x4xf32>
  return
}

func.func @extract_strided_slice(%v: vector<4x8xf32>) {
  %r = vector.extract_strided_slice %v {offsets = [2], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>
  return
}

func.func @insert_strided_slice(%x: vector<2xf32>, %v: vector<4x8xf32>) {
  %r = vector.insert_strided_slice %x, %v {offsets = [3, 6], strides = [1]} : vector<2xf32> into vector<4x8xf32>
  return
}

func.func @shuffle(%a: vector<2x4xf32>, %b: vector<1x4xf32>) {
  %r = vector.shuffle %a, %b [2, -1, 0] : vector<2x4xf32>, vector<1x4xf32>
  return
}

func.func @transpose(%v: vector<2x4xf32>) {
  %r = vector.transpose %v, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  return
}

func.func @reduction(%v: vector<4xf32>) {
  %r = vector.reduction <maxnumf>, %v : vector<4xf32> into f32
  return
}

func.func @multi_reduction(%v: vector<2x4xf32>, %a: vector<2xf32>) {
  %r = vector.multi_reduction <add>, %v, %a [1] : vector<2x4xf32> to vector<2xf32>
  return
}

func.func @scan(%v: vector<2x4xi32>, %a: vector<2xi32>) {
  %r:2 = vector.scan <add>, %v, %a {inclusive = true, reduction_dim = 1} : vector<2x4xi32>, vector<2xi32>
  return
}

func.func @outerproduct(%a: vector<2xf32>, %b: vector<4xf32>, %c: vector<2x4xf32>) {
  %r = vector.outerproduct %a, %b, %c : vector<2xf32>, vector<4xf32>
  return
}

func.func @deinterleave(%v: vector<4xf32>) {
  %r:2 = vector.deinterleave %v : vector<4xf32> -> vector<2xf32>
  return
}

func.func @scalable(%v: vector<[8]xf32>) {
  %r = vector.scalable.extract %v[4] : vector<4xf32> from vector<[8]xf32>
  return
}

func.func @print() {
  vector.print str "text"
  return
}

func.func @contract(%a: vector<2x3xf16>, %b: vector<3x4xf16>, %c: vector<2x4xf32>) {
  %r = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %b, %c : vector<2x3xf16>, vector<3x4xf16> into vector<2x4xf32>
  return
}

func.func @contract_2(%a: vector<4xf32>, %c: f32) {
  %r = vector.contract {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]
  } %a, %a, %c : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %r = vector.bitcast %v : vector<4xf32> to vector<4xi16> // error: ir/cast
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  %r = vector.bitcast %v : vector<2x4xf32> to vector<1x8xf32> // error: ir/cast
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  %r = vector.broadcast %v : vector<2xf32> to vector<4xf32> // error: ir/cast
  return
}

// -----

func.func @f(%x: f32) {
  %r = vector.broadcast %x : f32 to vector<4xf16> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  %r = vector.shape_cast %v : vector<2x4xf32> to vector<[8]xf32> // error: ir/cast
  return
}

// -----

func.func @f(%n: index) {
  %r = vector.create_mask %n : vector<2x4xi1> // error: ir/op-rule
  return
}

// -----

func.func @f() {
  %r = vector.constant_mask [5] : vector<4xi1> // error: ir/index
  return
}

// -----

func.func @f() {
  %r = vector.constant_mask [2] : vector<[4]xi1> // error: ir/op-rule
  return
}

// -----

func.func @f() {
  %r = vector.constant_mask [0, 2] : vector<2x4xi1> // error: ir/op-rule
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %r = vector.extract %v[4] : f32 from vector<4xf32> // error: ir/index
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %r = vector.extract %v[0, 0] : f32 from vector<4xf32> // error: ir/index
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  %r = vector.extract %v[1] : f32 from vector<2x4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%x: f32, %v: vector<2x4xf32>) {
  %r = vector.insert %x, %v[1] : f32 into vector<2x4xf32> // error: ir/index
  return
}

// -----

func.func @f(%x: vector<f32>, %v: vector<4xf32>) {
  %r = vector.insert %x, %v[1] : vector<f32> into vector<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %r = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32> // error: ir/index
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %r = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [2]} : vector<4xf32> to vector<2xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%v: vector<[4]xf32>) {
  %r = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%x: vector<2xf32>, %v: vector<4x8xf32>) {
  %r = vector.insert_strided_slice %x, %v {offsets = [3, 7], strides = [1]} : vector<2xf32> into vector<4x8xf32> // error: ir/index
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  %r = vector.shuffle %a, %a [4] : vector<2xf32>, vector<2xf32> // error: ir/index
  return
}

// -----

func.func @f(%a: vector<2x4xf32>, %b: vector<2x2xf32>) {
  %r = vector.shuffle %a, %b [0] : vector<2x4xf32>, vector<2x2xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%v: vector<2x2xf32>) {
  %r = vector.transpose %v, [1, 1] : vector<2x2xf32> to vector<2x2xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  %r = vector.transpose %v, [1, 0] : vector<2x4xf32> to vector<2x4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %r = vector.reduction <xor>, %v : vector<4xf32> into f32 // error: ir/operand
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  %r = vector.reduction <add>, %v : vector<2x4xf32> into f32 // error: ir/operand
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %a: vector<2xf32>) {
  %r = vector.multi_reduction <add>, %v, %a [0] : vector<2x4xf32> to vector<2xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%v: vector<2x4xi32>, %a: vector<2xi32>) {
  %r:2 = vector.scan <add>, %v, %a {inclusive = true, reduction_dim = 0} : vector<2x4xi32>, vector<2xi32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%a: vector<[2]xf32>, %b: vector<4xf32>) {
  %r = vector.outerproduct %a, %b : vector<[2]xf32>, vector<4xf32> // error: ir/operand
  return
}

// -----

func.func @f(%v: vector<[8]xf32>) {
  %r = vector.scalable.extract %v[2] : vector<4xf32> from vector<[8]xf32> // error: ir/index
  return
}

// -----

func.func @f(%x: f32) {
  vector.print %x : f32 str "text" // error: ir/op-rule
  return
}

// -----

func.func @f(%a: vector<2x3xf16>, %b: vector<4x3xf16>, %c: vector<2x4xf32>) {
  %r = vector.contract { // error: ir/type-mismatch
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %b, %c : vector<2x3xf16>, vector<4x3xf16> into vector<2x4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>) {
  %r = vector.contract { // error: ir/op-rule
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]
  } %a, %a, %a : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %r = vector.broadcast %t : tensor<4xf32> to vector<4xf32> // error: ir/operand
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %r = vector.reduction <add>, %v : vector<4xf32> into vector<f32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%v: vector<2x4xi32>, %a: vector<2xi32>) {
  %r:2 = vector.scan <add>, %v, %a {inclusive = true, reduction_dim = -1} : vector<2x4xi32>, vector<2xi32> // error: ir/index
  return
}
