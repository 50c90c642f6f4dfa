// views
func.func @work(%t: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c48 = arith.constant 48 : index
  %i = arith.index_cast %t : i32 to index
  %j = arith.remui %i, %c2 : index
  %k = arith.remui %i, %c3 : index
  %flat = memref.alloca() : memref<48xi32>
  scf.for %n = %c0 to %c48 step %c1 {
    %v = arith.index_cast %n : index to i32
    %w = arith.muli %v, %v : i32
    memref.store %w, %flat[%n] : memref<48xi32>
  }
  %cube = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, 4, 6] : memref<48xi32> into memref<2x4x6xi32>
  %a = memref.load %cube[%j, %k, %c2] : memref<2x4x6xi32>
  %part = memref.subview %cube[%j, 1, %k] [1, 3, 2] [1, 1, 2] : memref<2x4x6xi32> to memref<3x2xi32, strided<[6, 2], offset: ?>>
  %b = memref.load %part[%k, %j] : memref<3x2xi32, strided<[6, 2], offset: ?>>
  %turned = memref.transpose %part (x, y) -> (y, x) : memref<3x2xi32, strided<[6, 2], offset: ?>> to memref<2x3xi32, strided<[2, 6], offset: ?>>
  %open = memref.cast %turned : memref<2x3xi32, strided<[2, 6], offset: ?>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %c = func.call @last(%open) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> i32
  %any = memref.cast %cube : memref<2x4x6xi32> to memref<?x?x?xi32>
  %rows = memref.collapse_shape %any [[0, 1], [2]] : memref<?x?x?xi32> into memref<?x?xi32>
  %count = memref.dim %rows, %c0 : memref<?x?xi32>
  %row = arith.remui %i, %count : index
  %d = memref.load %rows[%row, %k] : memref<?x?xi32>
  %skewed = memref.reinterpret_cast %flat to offset: [%k], sizes: [3, %c2], strides: [%c3, 5] : memref<48xi32> to memref<3x?xi32, strided<[?, 5], offset: ?>>
  %e = memref.load %skewed[%k, %j] : memref<3x?xi32, strided<[?, 5], offset: ?>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %part : memref<3x2xi32, strided<[6, 2], offset: ?>> -> memref<i32>, index, index, index, index, index
  %reach = arith.muli %offset, %strides#0 : index
  %f = arith.index_cast %reach : index to i32
  %all = vector.from_elements %a, %b, %c, %d, %e, %f : vector<6xi32>
  %weights = arith.constant dense<[1, 31, 977, 10007, 100003, 1000003]> : vector<6xi32>
  %weighted = arith.muli %all, %weights : vector<6xi32>
  %sum = vector.reduction <add>, %weighted : vector<6xi32> into i32
  return %sum : i32
}
func.func @last(%m: memref<?x?xi32, strided<[?, ?], offset: ?>>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %columns = memref.dim %m, %c1 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %row = arith.subi %rows, %c1 : index
  %column = arith.subi %columns, %c1 : index
  %x = memref.load %m[%row, %column] : memref<?x?xi32, strided<[?, ?], offset: ?>>
  return %x : i32
}
// -----
// globals, copies and bytes
memref.global "private" constant @table : memref<2x4xi32> = dense<[[3, 1, 4, 1], [5, 9, 2, -6]]>
memref.global "private" constant @packed : memref<2xi32> = dense<"0x01020304FFFFFFFF">
func.func @work(%t: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %i = arith.index_cast %t : i32 to index
  %j = arith.remui %i, %c2 : index
  %k = arith.remui %i, %c4 : index
  %table = memref.get_global @table : memref<2x4xi32>
  %bytes = memref.alloca() {alignment = 16} : memref<64xi8>
  %copy = memref.view %bytes[%c16][] : memref<64xi8> to memref<2x4xi32>
  memref.copy %table, %copy : memref<2x4xi32> to memref<2x4xi32>
  %shape = memref.alloca() : memref<2xindex>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %c4, %shape[%c0] : memref<2xindex>
  memref.store %c2, %shape[%c1] : memref<2xindex>
  %tall = memref.reshape %copy(%shape) : (memref<2x4xi32>, memref<2xindex>) -> memref<?x?xi32>
  %a = memref.load %tall[%k, %j] : memref<?x?xi32>
  %packed = memref.get_global @packed : memref<2xi32>
  %b = memref.alloca_scope -> i32 {
    %b = memref.load %packed[%j] : memref<2xi32>
    memref.alloca_scope.return %b : i32
  }
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
// -----
// atomics
func.func @work(%t: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  %real = memref.alloca() : memref<f32>
  %nine = arith.constant 9 : i32
  %x = arith.sitofp %t : i32 to f32
  memref.store %t, %cell[] : memref<i32>
  memref.store %x, %real[] : memref<f32>
  %a = memref.atomic_rmw maxs %nine, %cell[] : (i32, memref<i32>) -> i32
  %b = memref.atomic_rmw addi %a, %cell[] : (i32, memref<i32>) -> i32
  %c = memref.atomic_rmw ori %nine, %cell[] : (i32, memref<i32>) -> i32
  %d = memref.generic_atomic_rmw %cell[] : memref<i32> {
  ^bb0(%old: i32):
    %new = arith.muli %old, %b : i32
    memref.atomic_yield %new : i32
  }
  %y = memref.atomic_rmw addf %x, %real[] : (f32, memref<f32>) -> f32
  %z = memref.load %real[] : memref<f32>
  %e = arith.fptosi %z : f32 to i32
  %f = memref.load %cell[] : memref<i32>
  %g = arith.addi %c, %d : i32
  %h = arith.xori %e, %f : i32
  %sum = arith.addi %g, %h : i32
  return %sum : i32
}
// -----
// vectors
func.func @work(%t: i32) -> i32 {
  %c4 = arith.constant 4 : index
  %i = arith.index_cast %t : i32 to index
  %k = arith.remui %i, %c4 : index
  %steps = vector.step : vector<4xindex>
  %lanes = arith.index_cast %steps : vector<4xindex> to vector<4xi32>
  %all = vector.broadcast %t : i32 to vector<4xi32>
  %a = arith.addi %lanes, %all : vector<4xi32>
  %b = vector.insert %t, %lanes[%k] : i32 into vector<4xi32>
  %two = vector.extract_strided_slice %a {offsets = [1], sizes = [2], strides = [1]} : vector<4xi32> to vector<2xi32>
  %c = vector.shuffle %two, %b [5, 0, 2, 1] : vector<2xi32>, vector<4xi32>
  %d = vector.insert_strided_slice %two, %b {offsets = [2], strides = [1]} : vector<2xi32> into vector<4xi32>
  %both = vector.interleave %c, %d : vector<4xi32> -> vector<8xi32>
  %halves = vector.bitcast %both : vector<8xi32> to vector<16xi16>
  %even, %odd = vector.deinterleave %halves : vector<16xi16> -> vector<8xi16>
  %wide = arith.extui %even : vector<8xi16> to vector<8xi32>
  %mask = vector.create_mask %k : vector<8xi1>
  %weights = arith.constant dense<[2, 3, 50, 700, 1100, 13000, 170000, 1900000]> : vector<8xi32>
  %weighted = arith.muli %wide, %weights : vector<8xi32>
  %picked = arith.select %mask, %weights, %weighted : vector<8xi1>, vector<8xi32>
  %most = vector.reduction <maxui>, %c : vector<4xi32> into i32
  %sum = vector.reduction <add>, %picked, %most : vector<8xi32> into i32
  %reals = arith.sitofp %a : vector<4xi32> to vector<4xf32>
  %fused = vector.fma %reals, %reals, %reals : vector<4xf32>
  %total = vector.reduction <add>, %fused : vector<4xf32> into f32
  %least = vector.reduction <minnumf>, %fused, %total : vector<4xf32> into f32
  %parts:4 = vector.to_elements %fused : vector<4xf32>
  %one = vector.extract %fused[%k] : f32 from vector<4xf32>
  %x = arith.addf %least, %one : f32
  %y = arith.addf %total, %parts#2 : f32
  %z = arith.subf %y, %x : f32
  %e = arith.fptosi %z : f32 to i32
  %result = arith.addi %sum, %e : i32
  return %result : i32
}
// -----
// vectors in memory
func.func @work(%t: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %i = arith.index_cast %t : i32 to index
  %k = arith.remui %i, %c8 : index
  %m = memref.alloca() : memref<2x8xi32>
  %first = arith.constant dense<[2, 3, 5, 7, 11, 13, 17, 19]> : vector<8xi32>
  vector.store %first, %m[%c0, %c0] : memref<2x8xi32>, vector<8xi32>
  vector.transfer_write %first, %m[%c1, %c0] {in_bounds = [true]} : vector<8xi32>, memref<2x8xi32>
  %a = vector.transfer_read %m[%c0, %k], %t : memref<2x8xi32>, vector<4xi32>
  vector.transfer_write %a, %m[%c1, %k] : vector<4xi32>, memref<2x8xi32>
  %mask = vector.constant_mask [3] : vector<4xi1>
  %b = vector.maskedload %m[%c0, %c1], %mask, %a : memref<2x8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.maskedstore %m[%c1, %c1], %mask, %a : memref<2x8xi32>, vector<4xi1>, vector<4xi32>
  %offsets = arith.constant dense<[6, 0, 3, 900]> : vector<4xi32>
  %c = vector.gather %m[%c1, %c0] [%offsets], %mask, %b : memref<2x8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.scatter %m[%c1, %c1] [%offsets], %mask, %c : memref<2x8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  %gaps = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %d = vector.expandload %m[%c1, %c1], %gaps, %c : memref<2x8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.compressstore %m[%c1, %c0], %gaps, %d : memref<2x8xi32>, vector<4xi1>, vector<4xi32>
  %row = vector.load %m[%c1, %c0] : memref<2x8xi32>, vector<8xi32>
  %weighted = arith.muli %row, %first : vector<8xi32>
  %rest = vector.reduction <mul>, %d : vector<4xi32> into i32
  %sum = vector.reduction <add>, %weighted, %rest : vector<8xi32> into i32
  return %sum : i32
}
// -----
// math
func.func @work(%t: i32) -> i32 {
  %scale = arith.constant 0.37 : f32
  %hundred = arith.constant 100.0 : f32
  %seven = arith.constant 7 : i32
  %three = arith.constant 3 : i32
  %n = arith.subi %t, %seven : i32
  %whole = arith.sitofp %n : i32 to f32
  %x = arith.mulf %whole, %scale : f32
  %size = math.absf %x : f32
  %above = arith.addf %size, %scale : f32
  %0 = math.exp %x : f32
  %1 = math.log1p %size : f32
  %2, %3 = math.sincos %x : f32
  %4 = math.rsqrt %above : f32
  %5 = math.powf %above, %scale : f32
  %6 = math.fpowi %x, %three : f32, i32
  %7 = math.round %x : f32
  %8 = math.floor %x : f32
  %9 = math.copysign %scale, %x : f32
  %10 = math.fma %x, %x, %scale : f32
  %11 = math.atan2 %x, %above : f32
  %12 = math.erf %x : f32
  %13 = arith.remf %whole, %above : f32
  %14 = math.expm1 %9 : f32
  %pair = vector.from_elements %x, %size : vector<2xf32>
  %wide = arith.extf %pair : vector<2xf32> to vector<2xf64>
  %bent = math.tanh %wide : vector<2xf64>
  %both = vector.reduction <add>, %bent : vector<2xf64> into f64
  %15 = arith.truncf %both : f64 to f32
  %all = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15 : vector<16xf32>
  %factor = vector.broadcast %hundred : f32 to vector<16xf32>
  %scaled = arith.mulf %all, %factor : vector<16xf32>
  %digits = arith.fptosi %scaled : vector<16xf32> to vector<16xi32>
  %sum = vector.reduction <add>, %digits : vector<16xi32> into i32
  %quotient = arith.divf %scale, %x : f32
  %is_finite = math.isfinite %quotient : f32
  %a = math.absi %n : i32
  %b = math.ctlz %n : i32
  %c = math.cttz %t : i32
  %d = arith.select %is_finite, %a, %b : i32
  %small = arith.remsi %n, %three : i32
  %odd = arith.ori %c, %three : i32
  %below = arith.subi %three, %odd : i32
  %base = arith.select %is_finite, %n, %three : i32
  %e = math.ipowi %base, %small : i32
  %f = math.ipowi %n, %odd : i32
  %ints = vector.from_elements %sum, %b, %below, %d, %e, %f : vector<6xi32>
  %result = vector.reduction <add>, %ints : vector<6xi32> into i32
  return %result : i32
}
// -----
// two edges to one block
func.func @work(%t: i32) -> i32 {
  %five = arith.constant 5 : i32
  %is_low = arith.cmpi ult, %t, %five : i32
  cf.cond_br %is_low, ^pick(%t : i32), ^pick(%five : i32)
^never(%unused: i32):
  cf.br ^done(%unused : i32)
^pick(%n: i32):
  cf.switch %n : i32, [default: ^done(%t : i32), 1: ^done(%five : i32), 5: ^done(%n : i32)]
^done(%result: i32):
  return %result : i32
}
