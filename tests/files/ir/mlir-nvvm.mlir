func.func @f(%p: !llvm.ptr, %g: !llvm.ptr<1>, %s: !llvm.ptr<3>, %t: !llvm.ptr<6>, %cl: !llvm.ptr<7>, %i: i32, %l: i64, %b: i1, %f: f32, %h: vector<2xf16>, %acc: !llvm.struct<(f32, f32, f32, f32)>) {
  %r0 = nvvm.read.ptx.sreg.tid.x range <i32, 0, 32> : i32
  nvvm.barrier id = %i number_of_threads = %i
  %r2 = nvvm.shfl.sync bfly %i, %f, %i, %i {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
  %r3 = nvvm.vote.sync ballot %i, %b -> i32
  %r4 = nvvm.redux.sync fmin %f, %i {abs = true} : f32 -> f32
  nvvm.setmaxregister increase 232
  %r6 = nvvm.convert.float.to.tf32 %f {rnd = #nvvm.fp_rnd_mode<rna>}
  %r7 = nvvm.convert.f32x2.to.f6x2 %f, %f : i16 (f6E2M3FN)
  nvvm.cp.async.shared.global %s, %g, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  nvvm.cp.async.bulk.tensor.shared.cluster.global %cl, %p, %s, box[%i, %i] : !llvm.ptr<7>, !llvm.ptr
  %r10 = nvvm.mbarrier.arrive %s : !llvm.ptr<3> -> i64
  nvvm.prefetch level = L2, evict_priority = evict_last, %g : !llvm.ptr<1>
  %r12 = nvvm.ldmatrix %s {num = 2 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
  %r13 = nvvm.wmma.load %s, %i {eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>, k = 8 : i32, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 16 : i32} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32)>
  %r14 = nvvm.mma.sync A[%h, %h] B[%h] C[%f, %f, %f, %f] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  %r15 = nvvm.wgmma.mma_async %l, %l, %acc, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, #nvvm.wgmma_scale_out<one>], A [<f16>, #nvvm.wgmma_scale_in<one>, <row>], B [<f16>, #nvvm.wgmma_scale_in<one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  %r16 = nvvm.wgmma.mma_async %l, %l, %acc, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, #nvvm.wgmma_scale_out<one>], A [<f16>, #nvvm.wgmma_scale_in<neg>, <row>], B [<f16>, #nvvm.wgmma_scale_in<one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  %r17 = "nvvm.mma.sp.sync"(%i, %i, %i, %i, %f, %f, %f, %f, %i, %i) <{shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e4m3>, operandSegmentSizes = array<i32: 2, 2, 4, 1, 1>}> : (i32, i32, i32, i32, f32, f32, f32, f32, i32, i32) -> !llvm.struct<(f32, f32, f32, f32)>
  %r18 = nvvm.tcgen05.ld %t {shape = #nvvm.tcgen05_ldst_shape<shape_16x128b>} : vector<2xi32>
  return
}

// -----

func.func @f() {
  %r = nvvm.read.ptx.sreg.tid.x range <i32, 32, 32> : i32 // error: ir/attribute
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.barrier number_of_threads = %i // error: ir/op-rule
  return
}

// -----

func.func @f(%i: i32, %f: f32) {
  %r = nvvm.shfl.sync bfly %i, %f, %i, %i : f32 -> i32 // error: ir/type-mismatch
  return
}

// -----

func.func @f(%i: i32, %b: i1) {
  %r = nvvm.vote.sync any %i, %b -> i32 // error: ir/type-mismatch
  return
}

// -----

func.func @f(%i: i32) {
  %r = nvvm.match.sync all %i, %i : i32 -> i32 // error: ir/type-mismatch
  return
}

// -----

func.func @f(%i: i32, %f: f32) {
  %r = nvvm.redux.sync add %f, %i : f32 -> f32 // error: ir/op-rule
  return
}

// -----

func.func @f() {
  nvvm.setmaxregister increase 100 // error: ir/op-rule
  return
}

// -----

func.func @f() {
  nvvm.pmevent id = 16 // error: ir/op-rule
  return
}

// -----

func.func @f(%f: f32) {
  %r = nvvm.convert.float.to.tf32 %f // error: ir/op-rule
  return
}

// -----

func.func @f(%f: f32) {
  %r = nvvm.convert.f32x2.to.f6x2 %f, %f : i16 (f8E5M2) // error: ir/op-rule
  return
}

// -----

func.func @f(%g: !llvm.ptr<1>, %s: !llvm.ptr<3>) {
  nvvm.cp.async.shared.global %s, %g, 8, cache = cg : !llvm.ptr<3>, !llvm.ptr<1> // error: ir/op-rule
  return
}

// -----

func.func @f(%p: !llvm.ptr, %s: !llvm.ptr<3>, %i: i32) {
  nvvm.cp.async.bulk.tensor.shared.cluster.global %s, %p, %s, box[%i, %i] : !llvm.ptr<3>, !llvm.ptr // error: ir/op-rule
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  nvvm.cp.async.bulk.tensor.prefetch %p, box[%i, %i] {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr // error: ir/op-rule
  return
}

// -----

func.func @f(%cl: !llvm.ptr<7>) {
  %r = nvvm.mbarrier.arrive %cl : !llvm.ptr<7> -> i64 // error: ir/op-rule
  return
}

// -----

func.func @f() {
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>} // error: ir/op-rule
  return
}

// -----

func.func @f(%g: !llvm.ptr<1>) {
  nvvm.prefetch level = L1, evict_priority = evict_last, %g : !llvm.ptr<1> // error: ir/op-rule
  return
}

// -----

func.func @f(%s: !llvm.ptr<3>, %i: i32) {
  %r = nvvm.mapa %s, %i : !llvm.ptr<3> -> !llvm.ptr // error: ir/op-rule
  return
}

// -----

func.func @f(%s: !llvm.ptr<3>) {
  %r = nvvm.ldmatrix %s {num = 4 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%s: !llvm.ptr<3>, %i: i32) {
  %r = nvvm.wmma.load %s, %i {eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>, k = 16 : i32, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 16 : i32} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32)> // error: ir/op-rule
  return
}

// -----

func.func @f(%f: f32, %h: vector<2xf16>) {
  %r = nvvm.mma.sync A[%h, %h] B[%h] C[%f, %f, %f, %f] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 16>} : (vector<2xf16>, vector<2xf16>, f32) -> !llvm.struct<(f32, f32, f32, f32)> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%l: i64, %acc: !llvm.struct<(f32, f32, f32, f32)>) {
  %r = nvvm.wgmma.mma_async %l, %l, %acc, #nvvm.shape<m = 64, n = 16, k = 16>, D [<f32>, #nvvm.wgmma_scale_out<one>], A [<f16>, #nvvm.wgmma_scale_in<one>, <row>], B [<f16>, #nvvm.wgmma_scale_in<one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%t: !llvm.ptr<6>) {
  %r = nvvm.tcgen05.ld %t {shape = #nvvm.tcgen05_ldst_shape<shape_16x256b>} : vector<2xi32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%t: !llvm.ptr<6>, %l: i64) {
  nvvm.tcgen05.cp %t, %l {shape = #nvvm.tcgen05_cp_shape<shape_32x128b>} // error: ir/op-rule
  return
}
