// After release 22, attributes became keywords. An op that came later is left unchecked.
func.func @keywords(%p: !llvm.ptr, %n: i32) {
  %in = acc.copyin varPtr(%p : !llvm.ptr) varType(f32) dataClause(acc_copy) implicit(true) name("p") -> !llvm.ptr
  %device = acc.use_device varPtr(%p : !llvm.ptr) varType(f32) name("p") -> !llvm.ptr
  acc.host_data dataOperands(%device : !llvm.ptr) {
    acc.terminator
  } ifPresent
  acc.copyout accPtr(%in : !llvm.ptr) to varPtr(%p : !llvm.ptr) varType(f32) dataClause(acc_copy) structured(false)
  %there = acc.on_device %n : i32 -> i1 // warning: unchecked/op
  return
}
// -----
llvm.func @respelled(%t: !llvm.ptr<6>) {
  %v = nvvm.tcgen05.ld %t shape = shape_16x64b : vector<1xi32> // warning: unchecked/op
  llvm.return
}
