func.func @f(%n: index, %g: memref<16x16xf16>, %s: memref<16x16xf16, 3>, %a: vector<4x2xf16>, %b: vector<2x2xf16>, %meta: vector<2xi16>, %v: vector<4xf32>, %t: memref<64x64xf16, 3>, %map: !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>, %d: !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>, %dt: !nvgpu.warpgroup.descriptor<tensor = memref<64x64xtf32, 3>>, %sums: !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>, %out: memref<64x64xf32, 3>) {
  %r0 = nvgpu.device_async_copy %g[%n, %n], %s[%n, %n], 8 {bypassL1} : memref<16x16xf16> to memref<16x16xf16, 3>
  %r1 = nvgpu.ldmatrix %s[%n, %n] {transpose = true, numTiles = 4 : i32} : memref<16x16xf16, 3> -> vector<4x2xf16>
  %r2 = nvgpu.mma.sync(%a, %b, %b) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  %r3 = nvgpu.mma.sp.sync(%a, %a, %b) metadata(%meta) {mmaShape = [16, 8, 32]} : (vector<4x2xf16>, vector<4x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  %r4 = nvgpu.rcp %v {rounding = approx, ftz} : vector<4xf32>
  nvgpu.tma.async.store %t to %map[%n, %n] : memref<64x64xf16, 3> -> !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
  %r6 = nvgpu.warpgroup.generate.descriptor %t, %map : memref<64x64xf16, 3>, !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none> -> !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>
  %r7 = nvgpu.warpgroup.mma %d, %d, %sums : !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
  %r8 = nvgpu.warpgroup.mma %dt, %dt, %sums : !nvgpu.warpgroup.descriptor<tensor = memref<64x64xtf32, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<64x64xtf32, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
  nvgpu.warpgroup.mma.store %sums, %out : !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>> to memref<64x64xf32, 3>
  %r10 = nvgpu.warpgroup.mma.init.accumulator -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
  return
}

// -----

func.func @f(%n: index, %g: memref<16x16xf16>, %s: memref<16x16xf16, 3>) {
  %r = nvgpu.device_async_copy %g[%n, %n], %s[%n, %n], 4 {bypassL1} : memref<16x16xf16> to memref<16x16xf16, 3> // error: ir/op-rule
  return
}

// -----

func.func @f(%n: index, %g: memref<16x16xf16>, %s: memref<16x16xf16, 3>) {
  %r = nvgpu.device_async_copy %g[%n, %n], %s[%n, %n], 3 : memref<16x16xf16> to memref<16x16xf16, 3> // error: ir/op-rule
  return
}

// -----

func.func @f(%n: index, %g: memref<16x16xf16>, %s: memref<16x16xf16, 3>) {
  %r = nvgpu.device_async_copy %g[%n], %s[%n, %n], 8 : memref<16x16xf16> to memref<16x16xf16, 3> // error: ir/op-rule
  return
}

// -----

func.func @f(%n: index, %g: memref<16x16xf16>) {
  %r = nvgpu.device_async_copy %g[%n, %n], %g[%n, %n], 8 : memref<16x16xf16> to memref<16x16xf16> // error: ir/op-rule
  return
}

// -----

func.func @f(%n: index, %s: memref<16x16xf16, 3>) {
  %r = nvgpu.ldmatrix %s[%n, %n] {transpose = false, numTiles = 2 : i32} : memref<16x16xf16, 3> -> vector<4x2xf16> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%b: vector<2x2xf16>) {
  %r = nvgpu.mma.sync(%b, %b, %b) {mmaShape = [16, 8, 16]} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%a: vector<4x2xf16>, %b: vector<2x2xf16>) {
  %r = nvgpu.mma.sync(%a, %b, %b) {mmaShape = [16, 8, 16], tf32Enabled} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16> // error: ir/op-rule
  return
}

// -----

func.func @f(%a: vector<4x2xf16>, %b: vector<2x2xf16>, %meta: vector<2xi16>) {
  %r = nvgpu.mma.sp.sync(%a, %a, %b) metadata(%meta) {mmaShape = [16, 8, 32], sparsitySelector = 2 : i32} : (vector<4x2xf16>, vector<4x2xf16>, vector<2x2xf16>) -> vector<2x2xf16> // error: ir/op-rule
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %r = nvgpu.rcp %v {rounding = rn, ftz} : vector<4xf32> // error: ir/op-rule
  return
}

// -----

func.func @f(%n: index, %t: memref<64x64xf16, 3>, %map: !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>) {
  nvgpu.tma.async.store %t to %map[%n] : memref<64x64xf16, 3> -> !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none> // error: ir/index
  return
}

// -----

func.func @f(%n: index, %s: memref<16x16xf16, 3>, %map: !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>) {
  nvgpu.tma.async.store %s to %map[%n, %n] : memref<16x16xf16, 3> -> !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%n: index, %s: memref<16x16xf16, 3>, %narrow: !nvgpu.tensormap.descriptor<tensor = memref<16x16xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>) {
  nvgpu.tma.async.store %s to %narrow[%n, %n] : memref<16x16xf16, 3> -> !nvgpu.tensormap.descriptor<tensor = memref<16x16xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none> // error: ir/op-rule
  return
}

// -----

func.func @f(%d: !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>, %wide: !nvgpu.warpgroup.accumulator<fragmented = vector<64x128xf32>>) {
  %r = nvgpu.warpgroup.mma %d, %d, %wide : !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x128xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x128xf32>> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%di: !nvgpu.warpgroup.descriptor<tensor = memref<64x64xi32, 3>>, %sums: !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>) {
  %r = nvgpu.warpgroup.mma %di, %di, %sums : !nvgpu.warpgroup.descriptor<tensor = memref<64x64xi32, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<64x64xi32, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%wide: !nvgpu.warpgroup.accumulator<fragmented = vector<64x128xf32>>, %out: memref<64x64xf32, 3>) {
  nvgpu.warpgroup.mma.store %wide, %out : !nvgpu.warpgroup.accumulator<fragmented = vector<64x128xf32>> to memref<64x64xf32, 3> // error: ir/type-mismatch
  return
}

// -----

func.func @f() {
  %r = nvgpu.warpgroup.mma.init.accumulator -> !nvgpu.warpgroup.accumulator<fragmented = vector<32x64xf32>> // error: ir/op-rule
  return
}
