func.func private @use(!llvm.ptr, !llvm.ptr)
func.func @nested(%a: !llvm.ptr, %b: !llvm.ptr, %c: i1) {
  %da = acc.use_device varPtr(%a : !llvm.ptr) varType(f32) -> !llvm.ptr
  acc.host_data dataOperands(%da : !llvm.ptr) {
    func.call @use(%a, %a) : (!llvm.ptr, !llvm.ptr) -> () // warning: acc/host-pointer-in-host-data
    func.call @use(%da, %b) : (!llvm.ptr, !llvm.ptr) -> ()
    %db = acc.use_device varPtr(%b : !llvm.ptr) varType(f32) -> !llvm.ptr
    acc.host_data dataOperands(%db : !llvm.ptr) {
      scf.if %c {
        func.call @use(%a, %db) : (!llvm.ptr, !llvm.ptr) -> () // warning: acc/host-pointer-in-host-data
      }
      func.call @use(%da, %b) : (!llvm.ptr, !llvm.ptr) -> () // warning: acc/host-pointer-in-host-data
      acc.terminator
    }
    func.call @use(%b, %b) : (!llvm.ptr, !llvm.ptr) -> ()
    acc.terminator
  }
  func.call @use(%a, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  return
}
// -----
// Clauses name the host value, and the shape is the same on both sides.
func.func @on_purpose(%buffer: memref<?xf32>, %i: index) {
  %device = acc.use_device varPtr(%buffer : memref<?xf32>) -> memref<?xf32>
  acc.host_data dataOperands(%device : memref<?xf32>) {
    %size = memref.dim %buffer, %i : memref<?xf32>
    %again = acc.use_device varPtr(%buffer : memref<?xf32>) -> memref<?xf32>
    acc.host_data dataOperands(%again : memref<?xf32>) {
      %first = memref.load %buffer[%i] : memref<?xf32> // warning: acc/host-pointer-in-host-data
      acc.terminator
    }
    acc.terminator
  }
  return
}
// -----
func.func @misspelled(%if_present: !llvm.ptr) {
  %device = acc.use_device varPtr(%if_present : !llvm.ptr) varType(f32) -> !llvm.ptr {name = "if_present"}
  acc.host_data dataOperands(%device : !llvm.ptr) {
    acc.terminator
  } attributes {if_present} // warning: acc/ignored-attribute
  acc.host_data dataOperands(%device : !llvm.ptr) {
    acc.terminator
  } attributes {ifPresent, if_present} // warning: acc/ignored-attribute
  return
}
