func.func @loops(%n: index, %k: i32, %c: i1, %m: memref<8xf32>, %t: tensor<8xf32>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %sum:2 = scf.for unsigned %i = %k to %k step %k iter_args(%a = %zero, %b = %zero) -> (f32, f32) : i32 {
    scf.yield %b, %a : f32, f32
  } {k.mark}
  %total = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%sum#1) -> f32 {
    scf.reduce(%zero : f32) {
    ^bb0(%x: f32, %y: f32):
      scf.reduce.return %x : f32
    }
  }
  scf.forall (%i, %j) in (%n, 4) {
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  %same = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%o = %t) -> (tensor<8xf32>) {
    scf.forall.in_parallel {
    }
  }
  %left = scf.while (%v = %k) : (i32) -> i32 {
    scf.condition(%c) %v : i32
  } do {
  ^bb0(%w: i32):
    scf.yield %w : i32
  } attributes {k.mark}
  scf.index_switch %n
  case 2 {
    scf.yield
  }
  default {
  }
  scf.if %c {
  } else {
    memref.prefetch %m[%n], write, locality<2>, data : memref<8xf32>
  }
  %old = memref.generic_atomic_rmw %m[%n] : memref<8xf32> {
  ^bb0(%x: f32):
    memref.atomic_yield %x : f32
  }
  %kept = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %old : f32
  }
  %once = scf.execute_region -> f32 no_inline {
    cf.switch %k : i32, [
      default: ^done(%kept : f32),
      -1: ^done(%total : f32),
      4294967294: ^done(%zero : f32)
    ]
  ^done(%r: f32):
    scf.yield %r : f32
  }
  return %once : f32
}
// -----
#rows = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 16}
memref.global @scratch : memref<4xf32, 3> = uninitialized
func.func @vectors(%m: memref<8x8xf32>, %tag: memref<1xi32>, %i: index, %f: f32, %on: vector<4xi1>) {
  %v = vector.transfer_read %m[%i, %i], %f, %on : memref<8x8xf32>, vector<4xf32>
  %w = vector.mask %on, %v { vector.transfer_read %m[%i, %i], %f {in_bounds = [true], permutation_map = affine_map<(a, b) -> (a)>} : memref<8x8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %dot = vector.contract #rows %v, %w, %f : vector<4xf32>, vector<4xf32> into f32
  %outer = vector.outerproduct %v, %w : vector<4xf32>, vector<4xf32>
  %mixed = vector.shuffle %v, %w [0, 7] : vector<4xf32>, vector<4xf32>
  %either = arith.select %on, %v, %w : vector<4xi1>, vector<4xf32>
  vector.transfer_write %outer, %m[%i, %i] : vector<4x4xf32>, memref<8x8xf32>
  %turned = memref.transpose %m (a, b) -> (b, a) : memref<8x8xf32> to memref<8x8xf32, strided<[1, 8]>>
  "memref.dma_start"(%tag, %i, %tag, %i, %i, %tag, %i) {k.mark} : (memref<1xi32>, index, memref<1xi32>, index, index, memref<1xi32>, index) -> ()
  memref.dma_start %m[%i, %i], %m[%i, %i], %i, %tag[%i], %i, %i : memref<8x8xf32>, memref<8x8xf32>, memref<1xi32>
  return
}
// -----
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @k(%a: f32 {k.a}) workgroup(%tile: memref<4xf32, #gpu.address_space<workgroup>> {k.b}) private(%own: memref<1xf32, #gpu.address_space<private>>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
      %lane = gpu.lane_id
      %all = gpu.all_reduce add %a uniform {} : (f32) -> f32
      %got = gpu.warp_execute_on_lane_0(%lane)[32] args(%all : f32) -> (f32) {
      ^bb0(%x: f32):
        gpu.yield %x : f32
      }
      gpu.return
    }
  }
  func.func @host(%n: index, %w: i64, %bytes: i32, %a: f32) {
    %first = gpu.wait async
    %second = gpu.launch_func async [%first] @device::@k clusters in (%w, %w, %w) blocks in (%w, %w, %w) threads in (%w, %w, %w) : i64 dynamic_shared_memory_size %bytes args(%a : f32)
    %third = gpu.launch async [%second] clusters(%cx, %cy, %cz) in (%ca = %n, %cb = %n, %cc = %n) blocks(%bx, %by, %bz) in (%ga = %n, %gb = %n, %gc = %n) threads(%tx, %ty, %tz) in (%ba = %n, %bb = %n, %bc = %n) module(@m) function(@f) workgroup(%tile: memref<4xf32, #gpu.address_space<workgroup>>) {
      gpu.printf "%d %d %d\0A", %cx, %gb, %tz : index, index, index
      gpu.terminator
    }
    return
  }
}
// -----
llvm.comdat @groups {
  llvm.comdat_selector @any any
}
llvm.mlir.global private hidden thread_local unnamed_addr constant @text("hi\00") comdat(@groups::@any) {addr_space = 1 : i32}
llvm.mlir.global @outside() : i32
llvm.mlir.alias internal @other : i32 {
  %p = llvm.mlir.addressof @take : !llvm.ptr
  llvm.return %p : !llvm.ptr
}
llvm.func fastcc @take(i32 {llvm.noundef}, ...) -> (i32 {llvm.noundef})
llvm.func @handler() -> i32
llvm.func internal local_unnamed_addr @calls(%x: i32, %p: !llvm.ptr, %s: !llvm.struct<(i32, array<2 x f32>)>) vscale_range(1, 4) attributes {personality = @handler} {
  %room = llvm.alloca inalloca %x x f32 {alignment = 8} : (i32) -> !llvm.ptr
  %at = llvm.getelementptr inbounds|nuw %room[%x, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<2 x f32>
  %a = llvm.call fastcc tail @take(%x, %at) vararg(!llvm.func<i32 (i32, ...)>) ["why"(%x : i32), "bare"()] {no_unwind} : (i32 {llvm.noundef}, !llvm.ptr) -> (i32 {llvm.noundef})
  llvm.call %p(%a) : !llvm.ptr, (i32) -> ()
  %b = llvm.call_intrinsic "llvm.ctpop.i32"(%a) : (i32) -> i32
  %old = llvm.add %a, %b {overflowFlags = #llvm.overflow<nsw>} : i32
  %older = "llvm.add"(%a, %b) <{overflowFlags = #llvm.overflow<nsw>}> : (i32, i32) -> i32
  %part = llvm.extractvalue %s[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
  %less = llvm.fcmp "olt" %part, %part {fastmathFlags = #llvm.fastmath<fast>} : f32
  %r = llvm.invoke @handler() to ^next(%b : i32) unwind ^caught : () -> i32
^next(%y: i32):
  llvm.switch %y : i32, ^far [
    0: ^next(%x : i32)
  ]
^caught:
  %what = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return
^far:
  llvm.indirectbr %p : !llvm.ptr, [^next(%x : i32), ^far]
}
// -----
func.func private @work()
acc.routine @rule func(@work) bind("named" [#acc.device_type<nvidia>]) gang(dim: 1 : i64) nohost
func.func @clauses(%m: memref<4xf32>, %n: i32) {
  %in = acc.copyin varPtr(%m : memref<4xf32>) varType(tensor<4xf32>) async(%n : i32 [#acc.device_type<nvidia>]) -> memref<4xf32>
  acc.enter_data async wait(%n, %n : i32, i32) dataOperands(%in : memref<4xf32>)
  acc.parallel combined(loop) async num_gangs({%n : i32, %n : i32} [#acc.device_type<nvidia>]) wait({devnum: %n : i32, %n : i32}) {
    acc.loop combined(parallel) gang({num=%n : i32, static=%n : i32}) worker tile({%n : i32}) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>], vector = [#acc.device_type<nvidia>]}
    acc.yield
  }
  return
}
