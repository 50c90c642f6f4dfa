// One clause in constructs with different terms, and used outside them.
llvm.func @use(!llvm.ptr)
func.func @shared(%host: !llvm.ptr, %n: i32) {
  %device = acc.use_device varPtr(%host : !llvm.ptr) varType(f32) -> !llvm.ptr
  llvm.call @use(%device) : (!llvm.ptr) -> ()
  %c = arith.trunci %n : i32 to i1
  scf.if %c {
    acc.host_data if(%c) dataOperands(%device : !llvm.ptr) {
      llvm.call @use(%device) : (!llvm.ptr) -> ()
      acc.terminator
    }
  }
  acc.host_data dataOperands(%device : !llvm.ptr) {
    llvm.call @use(%device) : (!llvm.ptr) -> ()
    acc.terminator
  } attributes {ifPresent}
  llvm.call @use(%device) : (!llvm.ptr) -> ()
  return
}
// -----
// An empty body, one that never ends, and bounds.
func.func @odd(%host: memref<4xf32>, %n: index) {
  %bounds = acc.bounds upperbound(%n : index)
  %device = acc.use_device varPtr(%host : memref<4xf32>) bounds(%bounds) -> memref<4xf32>
  acc.host_data dataOperands(%device : memref<4xf32>) {
  }
  acc.host_data dataOperands(%device : memref<4xf32>) {
    cf.br ^again
  ^again:
    cf.br ^again
  }
  return
}
// -----
// The runtime's function may be a `func.func`, and the names of the constants may be taken.
llvm.mlir.global internal @acc.loc.unknown(0 : i8) : i8
func.func private @acc.ident.unknown()
func.func private @__tgt_acc_get_deviceptr(!llvm.ptr, !llvm.ptr, i64, !llvm.ptr) -> !llvm.ptr
llvm.func @taken(%host: !llvm.ptr) {
  %device = acc.use_device varPtr(%host : !llvm.ptr) varType(f32) -> !llvm.ptr loc(unknown)
  acc.host_data dataOperands(%device : !llvm.ptr) {
    acc.terminator
  }
  llvm.return
}
// -----
// Each module has its own runtime function.
module @inner {
  llvm.func @inside(%host: !llvm.ptr) {
    %device = acc.use_device varPtr(%host : !llvm.ptr) varType(f32) -> !llvm.ptr
    acc.host_data dataOperands(%device : !llvm.ptr) {
      acc.terminator
    }
    llvm.return
  }
}
llvm.mlir.global internal @__tgt_acc_get_deviceptr(0 : i8) : i8
// -----
llvm.mlir.global internal @__tgt_acc_get_deviceptr(0 : i8) : i8 // error: acc/runtime-clash
func.func @clash(%a: !llvm.ptr, %b: !llvm.ptr) {
  %da = acc.use_device varPtr(%a : !llvm.ptr) varType(f32) -> !llvm.ptr
  %db = acc.use_device varPtr(%b : !llvm.ptr) varType(f32) -> !llvm.ptr
  %unused = acc.use_device varPtr(%b : !llvm.ptr) varType(f32) -> !llvm.ptr // error: acc/clause-without-construct
  acc.host_data dataOperands(%da, %db : !llvm.ptr, !llvm.ptr) {
    acc.terminator
  }
  return
}
// -----
// A region that may have only one block.
func.func @scoped(%host: memref<4xf32>, %c: i1, %i: index, %x: f32) {
  gpu.warp_execute_on_lane_0(%i)[32] { // note: lower/not-lowered
    %device = acc.use_device varPtr(%host : memref<4xf32>) -> memref<4xf32>
    acc.host_data if(%c) dataOperands(%device : memref<4xf32>) {
      scf.if %c {
        memref.store %x, %device[%i] : memref<4xf32>
      }
      acc.terminator
    }
    acc.host_data dataOperands(%device : memref<4xf32>) {
      memref.store %x, %device[%i] : memref<4xf32>
      acc.terminator
    }
    memref.store %x, %device[%i] : memref<4xf32>
  }
  return
}
// -----
// A module's body is one too.
%host = llvm.mlir.zero : !llvm.ptr
%c = arith.constant true
%device = acc.use_device varPtr(%host : !llvm.ptr) varType(f32) -> !llvm.ptr // note: lower/not-lowered
acc.host_data if(%c) dataOperands(%device : !llvm.ptr) {
  acc.terminator
}
// -----
// There is no address to look up in an unranked memref, so its construct stays, with all its clauses.
func.func @unranked(%any: memref<*xf32>, %host: !llvm.ptr) { // note: lower/not-lowered
  %a = acc.use_device varPtr(%any : memref<*xf32>) -> memref<*xf32>
  %b = acc.use_device varPtr(%host : !llvm.ptr) varType(f32) -> !llvm.ptr
  acc.host_data dataOperands(%a, %b : memref<*xf32>, !llvm.ptr) {
    acc.terminator
  }
  acc.host_data dataOperands(%b : !llvm.ptr) {
    %first = llvm.load %b : !llvm.ptr -> f32
    acc.terminator
  }
  return
}
