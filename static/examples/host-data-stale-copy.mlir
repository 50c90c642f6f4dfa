// A clause copies only when it maps its variable, or unmaps it. Open Run: `x` is on the device
// before the host changes it, so the copyin of the data construct only counts up, and the
// copyout at the end puts the old value back. Make %refresh true to update the device first.
// warplens: run --arg f32[1,2,3,4] --arg false
func.func @overwrite(%x: memref<4xf32>, %refresh: i1) {
  %first = arith.constant 0 : index
  %new = arith.constant 9.0 : f32
  %entered = acc.copyin varPtr(%x : memref<4xf32>) -> memref<4xf32> {name = "x", structured = false}
  acc.enter_data dataOperands(%entered : memref<4xf32>)

  memref.store %new, %x[%first] : memref<4xf32>
  %updated = acc.update_device varPtr(%x : memref<4xf32>) -> memref<4xf32> {name = "x", structured = false}
  acc.update if(%refresh) dataOperands(%updated : memref<4xf32>)

  %in = acc.copyin varPtr(%x : memref<4xf32>) -> memref<4xf32> {name = "x"}
  acc.data dataOperands(%in : memref<4xf32>) {
    acc.terminator
  }
  acc.delete accPtr(%in : memref<4xf32>) {dataClause = #acc<data_clause acc_copyin>}

  %left = acc.getdeviceptr varPtr(%x : memref<4xf32>) -> memref<4xf32> {name = "x", structured = false}
  acc.exit_data dataOperands(%left : memref<4xf32>)
  acc.copyout accPtr(%left : memref<4xf32>) to varPtr(%x : memref<4xf32>) {structured = false}
  return
}
