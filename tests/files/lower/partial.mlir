// Ops that stay get the types that they had, and the clauses of a construct stay its operands.
func.func @region(%buffer: memref<8xf32>, %n: index, %x: f32) {
  %in = acc.copyin varPtr(%buffer : memref<8xf32>) -> memref<8xf32> // note: lower/not-lowered
  acc.parallel dataOperands(%in : memref<8xf32>) {
    %one = arith.constant 1 : index
    acc.loop {
      scf.for %i = %one to %n step %one {
        memref.store %x, %in[%i] : memref<8xf32>
      }
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    scf.for %i = %one to %n step %one {
      memref.store %x, %in[%i] : memref<8xf32>
    }
    acc.yield
  }
  return
}
// -----
// A tensor keeps its function, its calls and its branches as they are.
func.func @tensors(%t: tensor<4xf32>, %n: index) -> (tensor<4xf32>, index) { // note: lower/not-lowered
  %sum, %count = scf.for %i = %n to %n step %n iter_args(%so_far = %t, %k = %n) -> (tensor<4xf32>, index) {
    %next = arith.addf %so_far, %t : tensor<4xf32>
    %again:2 = func.call @tensors(%next, %k) : (tensor<4xf32>, index) -> (tensor<4xf32>, index)
    scf.yield %again#0, %again#1 : tensor<4xf32>, index
  }
  return %sum, %count : tensor<4xf32>, index
}
// -----
// The arguments of a block that an unknown op leads to cannot change.
func.func @foreign(%n: index, %c: i1) -> index {
  cf.cond_br %c, ^join(%n : index), ^other(%n : index) // note: lower/not-lowered
^other(%m: index):
  "other.jump"(%m)[^join] : (index) -> () // warning: unchecked/op
^join(%found: index):
  %twice = arith.addi %found, %found : index
  return %twice : index
}
// -----
func.func @unread(%buffer: memref<8xf32>, %n: index, %c: i1) {
  %twice = arith.addi %n, %n : index
  affine.for %i = 0 to %twice { // warning: unchecked/op // note: lower/not-lowered
    scf.if %c {
      %x = memref.load %buffer[%i] : memref<8xf32>
    }
  }
  return
}
// -----
// Values that stand for each other, as only a graph region allows.
%a = arith.index_cast %b : i64 to index
%b = arith.index_cast %a : index to i64 // note: lower/not-lowered
// -----
// Another `malloc` is not the C library's.
func.func private @malloc(i32) -> i32
func.func @heap() {
  %buffer = memref.alloc() : memref<4xf32> // note: lower/not-lowered
  memref.dealloc %buffer : memref<4xf32>
  return
}
// -----
// The `gpu` ops are lowered only for NVPTX.
gpu.module @kernels attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
  gpu.func @fill(%buffer: memref<?xf32>, %x: f32) workgroup(%tile: memref<32xf32, #gpu.address_space<workgroup>>) kernel { // note: lower/not-lowered
    %i = gpu.thread_id x
    %zero = arith.constant 0 : index
    %size = memref.dim %buffer, %zero : memref<?xf32>
    %inside = arith.cmpi ult, %i, %size : index
    cf.assert %inside, "out of bounds"
    scf.if %inside {
      memref.store %x, %tile[%i] : memref<32xf32, #gpu.address_space<workgroup>>
    }
    gpu.return
  }
}
// -----
// These are lowered whole.
memref.global "private" @elsewhere : memref<4xi32>
memref.global @shared : memref<2xui8, 3> = dense<[1, 255]>
memref.global @lanes : memref<2xvector<2xf32>> = uninitialized
func.func private @malloc(index) -> !llvm.ptr
func.func @whole(%i: index, %flag: ui8) -> (ui8 {llvm.noundef}) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
  %shared = memref.get_global @shared : memref<2xui8, 3>
  %far = memref.alloc(%i) : memref<?xmemref<2xui8, 3>, 1>
  memref.store %shared, %far[%i] {nontemporal = true} : memref<?xmemref<2xui8, 3>, 1>
  memref.dealloc %far : memref<?xmemref<2xui8, 3>, 1>
  %rounded = arith.constant dense<1.5> : vector<[4]xf32>
  scf.index_switch %i
  default {
  }
  %last = memref.load %shared[%i] : memref<2xui8, 3>
  cf.switch %flag : ui8, [default: ^never, 200: ^done]
^never:
  ub.unreachable
^done:
  return %last : ui8
}
// -----
// No function can be called from inside an op that is not registered.
func.func @hidden(%host: !llvm.ptr) {
  "other.region"() ({ // warning: unchecked/op // note: lower/not-lowered
    %buffer = memref.alloc() : memref<4xf32>
    %device = acc.use_device varPtr(%host : !llvm.ptr) varType(f32) -> !llvm.ptr
    acc.host_data dataOperands(%device : !llvm.ptr) {
      acc.terminator
    }
    llvm.unreachable
  }) : () -> ()
  return
}
