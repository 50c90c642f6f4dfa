func.func @f(%p: !llvm.ptr, %i: i32, %l: i64, %f: f32, %v: vector<4xi32>, %vf: vector<4xf32>, %sv: vector<[4]xi32>, %vp: vector<4x!llvm.ptr>, %m: vector<4xi1>, %s: !llvm.struct<(i32, array<2 x f32>)>) {
  %r0 = llvm.zext %i : i32 to i64
  %r1 = llvm.sext %v : vector<4xi32> to vector<4xi64>
  %r2 = llvm.trunc %i : i32 to i64
  %r3 = llvm.bitcast %i : i32 to f64
  %r4 = llvm.extractvalue %s[1, 1] : !llvm.struct<(i32, array<2 x f32>)>
  %r5 = llvm.shufflevector %sv, %sv [0, 0, 0, 0] : vector<[4]xi32>
  %r6 = llvm.getelementptr inbounds %p[%i, 1, %l] : (!llvm.ptr, i32, i64) -> !llvm.ptr, !llvm.struct<(i32, array<2 x f32>)>
  %r7 = llvm.alloca %i x !llvm.target<"spirv.Event"> : (i32) -> !llvm.ptr
  %r8 = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> f32
  %r9 = llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> !llvm.ptr
  %r10 = llvm.atomicrmw fadd %p, %vf monotonic : !llvm.ptr, vector<4xf32>
  %r11 = llvm.atomicrmw xchg %p, %p monotonic : !llvm.ptr, !llvm.ptr
  %r12 = llvm.cmpxchg %p, %i, %i acq_rel acquire : !llvm.ptr, i32
  llvm.fence seq_cst
  %r14 = llvm.intr.sincos(%f) : (f32) -> !llvm.struct<(f32, f32)>
  %r15 = llvm.intr.masked.gather %vp, %m {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
  %r16 = llvm.intr.vector.insert %v, %sv[0] : vector<4xi32> into vector<[4]xi32>
  %r17 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xi32>, vector<4xi32>) -> vector<8xi32>
  llvm.call_intrinsic "llvm.trap"() : () -> ()
  %r19 = llvm.mlir.constant(1 : index) : i32
  %r20 = llvm.mlir.constant(1.0 : f32) : i32
  %r21 = llvm.mlir.constant([1 : index]) : !llvm.struct<(index)>
  %r22 = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
  %r23 = llvm.mlir.constant(dense<1.0> : tensor<2x2xf32>) : !llvm.array<2 x vector<2xf32>>
  %r24 = llvm.mlir.constant([1 : i32, 2.0 : f32]) : !llvm.struct<(i32, f32)>
  %r25 = llvm.mlir.constant([[1 : i32], #llvm.zero]) : !llvm.array<2 x struct<(i32)>>
  return
}

// -----

func.func @f(%i: i32) {
  %r = llvm.zext %i : i32 to i32 // error: ir/cast
  return
}

// -----

func.func @f(%v: vector<4xi32>) {
  %r = llvm.sext %v : vector<4xi32> to vector<2xi64> // error: ir/cast
  return
}

// -----

func.func @f(%i: i32) {
  %r = llvm.sext %i : i32 to vector<2xi64> // error: ir/cast
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.bitcast %p : !llvm.ptr to i64 // error: ir/cast
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<3> // error: ir/cast
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.bitcast %p : !llvm.ptr to vector<1x!llvm.ptr> // error: ir/cast
  return
}

// -----

func.func @f(%s: !llvm.struct<(i32, array<2 x f32>)>) {
  %r = llvm.extractvalue %s[1, 2] : !llvm.struct<(i32, array<2 x f32>)> // error: ir/index
  return
}

// -----

func.func @f(%s: !llvm.struct<(i32, array<2 x f32>)>) {
  %r = llvm.extractvalue %s[0, 0] : !llvm.struct<(i32, array<2 x f32>)> // error: ir/index
  return
}

// -----

func.func @f(%si: !llvm.struct<(index)>) {
  %r = llvm.extractvalue %si[0] : !llvm.struct<(index)> // error: ir/operand
  return
}

// -----

func.func @f(%s: !llvm.struct<(i32, array<2 x f32>)>) {
  %r = "llvm.extractvalue"(%s) <{position = array<i64: 0>}> : (!llvm.struct<(i32, array<2 x f32>)>) -> f32 // error: ir/type-mismatch
  return
}

// -----

func.func @f(%f: f32, %s: !llvm.struct<(i32, array<2 x f32>)>) {
  %r = "llvm.insertvalue"(%s, %f) <{position = array<i64: 0>}> : (!llvm.struct<(i32, array<2 x f32>)>, f32) -> !llvm.struct<(i32, array<2 x f32>)> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%sv: vector<[4]xi32>) {
  %r = llvm.shufflevector %sv, %sv [0, 1, 0, 0] : vector<[4]xi32> // error: ir/op-rule
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  %r = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)> // error: ir/index
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.getelementptr %p[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f32)> // error: ir/index
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, f32 // error: ir/index
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.getelementptr inbounds_flag %p[0] : (!llvm.ptr) -> !llvm.ptr, f32 // error: ir/op-rule
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  %r = "llvm.getelementptr"(%p, %i) <{elem_type = f32, rawConstantIndices = array<i32: 1>}> : (!llvm.ptr, i32) -> !llvm.ptr // error: ir/index
  return
}

// -----

func.func @f(%i: i32) {
  %r = llvm.alloca %i x !llvm.target<"other"> : (i32) -> !llvm.ptr // error: ir/invalid-type
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.zero : !llvm.target<"other"> // error: ir/invalid-type
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.load %p atomic acquire : !llvm.ptr -> f32 // error: ir/memory-access
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.load %p atomic release {alignment = 4 : i64} : !llvm.ptr -> f32 // error: ir/memory-access
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i1 // error: ir/memory-access
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.load %p {syncscope = "block"} : !llvm.ptr -> f32 // error: ir/memory-access
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> f32 // error: ir/attribute
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  llvm.store %i, %p atomic acquire {alignment = 4 : i64} : i32, !llvm.ptr // error: ir/memory-access
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  %r = llvm.atomicrmw fadd %p, %i monotonic : !llvm.ptr, i32 // error: ir/memory-access
  return
}

// -----

func.func @f(%p: !llvm.ptr, %f: f32) {
  %r = llvm.atomicrmw add %p, %f monotonic : !llvm.ptr, f32 // error: ir/memory-access
  return
}

// -----

func.func @f(%p: !llvm.ptr, %b: i1) {
  %r = llvm.atomicrmw xchg %p, %b monotonic : !llvm.ptr, i1 // error: ir/memory-access
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  %r = llvm.atomicrmw add %p, %i unordered : !llvm.ptr, i32 // error: ir/op-rule
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  %r = llvm.cmpxchg %p, %i, %i acq_rel release : !llvm.ptr, i32 // error: ir/op-rule
  return
}

// -----

func.func @f(%p: !llvm.ptr, %odd: i24) {
  %r = llvm.cmpxchg %p, %odd, %odd acq_rel monotonic : !llvm.ptr, i24 // error: ir/memory-access
  return
}

// -----

func.func @f() {
  llvm.fence monotonic // error: ir/op-rule
  return
}

// -----

func.func @f(%f: f32) {
  %r = llvm.intr.sincos(%f) : (f32) -> !llvm.struct<(f32, f64)> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%vp2: vector<2x!llvm.ptr>, %m: vector<4xi1>) {
  %r = llvm.intr.masked.gather %vp2, %m {alignment = 4 : i32} : (vector<2x!llvm.ptr>, vector<4xi1>) -> vector<4xf32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%v: vector<4xi32>, %vp2: vector<2x!llvm.ptr>, %m: vector<4xi1>) {
  llvm.intr.masked.scatter %v, %vp2, %m {alignment = 4 : i32} : vector<4xi32>, vector<4xi1> into vector<2x!llvm.ptr> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%v: vector<4xi32>, %sv: vector<[4]xi32>) {
  %r = llvm.intr.vector.insert %sv, %v[0] : vector<[4]xi32> into vector<4xi32> // error: ir/op-rule
  return
}

// -----

func.func @f(%huge: vector<8192xi32>) {
  %r = llvm.intr.vector.extract %huge[0] : vector<4xi32> from vector<8192xi32> // error: ir/op-rule
  return
}

// -----

func.func @f(%v: vector<4xi32>) {
  %r = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xi32>, vector<4xi32>) -> vector<4xi32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%i: i32) {
  "llvm.switch"(%i)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi64>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> () // error: ir/type-mismatch
^a:
  return
}

// -----

func.func @f(%i: i32) {
  "llvm.switch"(%i)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> () // error: ir/op-rule
^a:
  return
}

// -----

func.func @f() {
  llvm.call_intrinsic "trap"() : () -> () // error: ir/call
  return
}

// -----

func.func @f() {
  llvm.inline_asm tail_call_kind = <musttail> "", "" : () -> () // error: ir/op-rule
  return
}

// -----

func.func @f(%p: !llvm.ptr, %b: i1) {
  "llvm.intr.assume"(%b, %p) <{op_bundle_sizes = array<i32: 1>}> : (i1, !llvm.ptr) -> () // error: ir/call
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant(1 : i32) : f32 // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant(1.0 : f32) : f64 // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant(1.0 : f32) : i64 // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant("ab") : !llvm.array<3 x i8> // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant(dense<1> : vector<4xi32>) : vector<2xi32> // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant(dense<1> : vector<4xi32>) : vector<4xf32> // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant(dense<1> : vector<1xi32>) : i32 // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant(dense<[1, 2]> : vector<2xi32>) : vector<[2]xi32> // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant([1 : i32]) : !llvm.struct<(i32, f32)> // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant([1 : i32, 2 : i32]) : !llvm.struct<(i32, f32)> // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant([1 : i32]) : !llvm.array<1 x i32> // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant([1 : i32]) : !llvm.array<1 x struct<(i32)>> // error: ir/invalid-constant
  return
}

// -----

func.func @f() {
  %r = llvm.mlir.constant(@f) : !llvm.ptr // error: ir/invalid-constant
  return
}
