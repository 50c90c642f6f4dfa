func.func @f(%a: memref<f32>, %b: memref<f32>, %p: !llvm.ptr, %n: index, %i: i32, %c: i1) {
  %r0 = acc.use_device varPtr(%p : !llvm.ptr) varType(f32) -> !llvm.ptr
  acc.host_data if(%c) dataOperands(%r0 : !llvm.ptr) {
    acc.terminator
  }
  %r1 = acc.copyin varPtr(%a : memref<f32>) -> memref<f32> {dataClause = #acc<data_clause acc_copy>, modifiers = #acc<data_clause_modifier always,readonly>}
  acc.data dataOperands(%r1 : memref<f32>) {
    acc.terminator
  }
  acc.copyout accPtr(%r1 : memref<f32>) to varPtr(%a : memref<f32>) {dataClause = #acc<data_clause acc_copy>}
  acc.parallel async(%i : i32) num_gangs({%i : i32, %i : i32}) num_workers(%i : i32) wait({%i : i32}) {
    acc.yield
  }
  acc.kernels async(%i : i32 [#acc.device_type<radeon>]) {
    acc.terminator
  }
  acc.wait(%i : i32) wait_devnum(%i : i32)
  acc.set device_num(%i : i32)
  acc.loop gang vector control(%k : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
  acc.loop {
    scf.for %k = %n to %n step %n {
    }
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  acc.atomic.capture {
    acc.atomic.read %b = %a : memref<f32>, memref<f32>, f32
    acc.atomic.update %a : memref<f32> {
    ^a(%x: f32):
      acc.yield %x : f32
    }
  }
  return
}

// -----

func.func @f() {
  acc.host_data { // error: acc/invalid-clause
    acc.terminator
  }
  return
}

// -----

func.func @f(%a: memref<f32>) {
  %r = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
  acc.host_data dataOperands(%r : memref<f32>) { // error: acc/invalid-clause
    acc.terminator
  }
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %r = acc.use_device varPtr(%p : !llvm.ptr) varType(!llvm.ptr) -> !llvm.ptr // error: acc/invalid-clause
  return
}

// -----

func.func @f(%a: memref<f32>) {
  %r = acc.use_device varPtr(%a : memref<f32>) -> memref<i32> // error: acc/invalid-clause
  return
}

// -----

func.func @f(%a: memref<f32>) {
  %r = acc.use_device varPtr(%a : memref<f32>) -> memref<f32> {dataClause = #acc<data_clause acc_copy>} // error: acc/invalid-clause
  return
}

// -----

func.func @f(%a: memref<f32>) {
  %r = acc.use_device varPtr(%a : memref<f32>) -> memref<f32> {modifiers = #acc<data_clause_modifier zero>} // error: acc/invalid-clause
  return
}

// -----

func.func @f(%a: memref<f32>) {
  %r = acc.copyin varPtr(%a : memref<f32>) -> memref<f32> {modifiers = #acc<data_clause_modifier zero>} // error: acc/invalid-clause
  return
}

// -----

func.func @f(%a: memref<f32>) {
  acc.delete accPtr(%a : memref<f32>) {dataClause = #acc<data_clause acc_attach>} // error: acc/invalid-clause
  return
}

// -----

func.func @f(%n: index) {
  %r = acc.bounds lowerbound(%n : index) // error: acc/invalid-clause
  return
}

// -----

func.func @f() {
  acc.data { // error: acc/invalid-clause
    acc.terminator
  }
  return
}

// -----

func.func @f() {
  %r = memref.alloca() : memref<f32>
  acc.parallel dataOperands(%r : memref<f32>) { // error: acc/invalid-clause
    acc.yield
  }
  return
}

// -----

func.func @f(%i: i32) {
  acc.parallel num_gangs({%i : i32, %i : i32, %i : i32, %i : i32}) { // error: acc/invalid-clause
    acc.yield
  }
  return
}

// -----

func.func @f(%i: i32) {
  acc.kernels async(%i : i32) { // error: acc/invalid-clause
    acc.terminator
  } attributes {asyncOnly = [#acc.device_type<none>]}
  return
}

// -----

func.func @f() {
  %r = memref.alloca() : memref<f32>
  acc.serial private(%r : memref<f32>) { // error: acc/invalid-clause
    acc.yield
  }
  return
}

// -----

func.func @f() {
  acc.enter_data // error: acc/invalid-clause
  return
}

// -----

func.func @f() {
  %r = memref.alloca() : memref<f32>
  acc.update dataOperands(%r : memref<f32>) // error: acc/invalid-clause
  return
}

// -----

func.func @f(%a: memref<f32>) {
  acc.declare_enter dataOperands(%a : memref<f32>) // error: acc/invalid-clause
  return
}

// -----

func.func @f(%i: i32) {
  acc.wait wait_devnum(%i : i32) // error: acc/invalid-clause
  return
}

// -----

func.func @f(%i: i32) {
  acc.wait async(%i : i32) attributes {async} // error: acc/invalid-clause
  return
}

// -----

func.func @f() {
  acc.set // error: acc/invalid-clause
  return
}

// -----

func.func @f() {
  acc.parallel {
    acc.init // error: ir/region
    acc.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  acc.loop control(%k : index) = (%n : index) to (%n : index) step (%n : index) { // error: acc/invalid-clause
    acc.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  acc.loop gang control(%k : index) = (%n : index) to (%n : index) step (%n : index) { // error: acc/invalid-clause
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%n: index) {
  acc.loop control(%k : index) = (%n : index) to (%n : index) step (%n : index) { // error: acc/invalid-clause
    acc.yield
  } attributes {seq = [#acc.device_type<none>], auto_ = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%n: index) {
  acc.loop control(%k : index) = (%n : index) to (%n : index) step (%n : index) { // error: acc/invalid-clause
    acc.yield
  } attributes {seq = [#acc.device_type<none>], collapse = [1]}
  return
}

// -----

func.func @f(%n: index) {
  acc.loop control(%k : index) = (%n : index) to (%n : index) step (%n : index) { // error: acc/invalid-clause
    acc.yield
  } attributes {seq = [#acc.device_type<none>], unstructured}
  return
}

// -----

func.func @f() {
  acc.loop { // error: acc/invalid-clause
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%n: index) {
  acc.loop {
    scf.for %k = %n to %n step %n {
    }
    scf.for %k = %n to %n step %n { // error: acc/invalid-clause
    }
    acc.yield
  } attributes {seq = [#acc.device_type<none>], collapse = [2], collapseDeviceType = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%a: memref<f32>) {
  acc.atomic.read %a = %a : memref<f32>, memref<f32>, f32 // error: ir/op-rule
  return
}

// -----

func.func @f(%a: memref<f32>, %i: i32) {
  acc.atomic.write %a = %i : memref<f32>, i32 // error: ir/type-mismatch
  return
}

// -----

func.func @f(%a: memref<f32>) {
  acc.atomic.update %a : memref<f32> { // error: ir/type-mismatch
  ^a(%x: i32):
    acc.yield %x : i32
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %i: i32) {
  acc.atomic.update %a : memref<f32> {
  ^a(%x: f32):
    acc.yield %i : i32 // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %f: f32) {
  acc.atomic.capture { // error: ir/region
    acc.atomic.write %a = %f : memref<f32>, f32
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %f: f32) {
  acc.atomic.capture { // error: ir/region
    acc.atomic.write %a = %f : memref<f32>, f32
    acc.atomic.write %a = %f : memref<f32>, f32
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %f: f32) {
  acc.atomic.capture {
    acc.atomic.read %b = %a : memref<f32>, memref<f32>, f32
    acc.atomic.write %b = %f : memref<f32>, f32 // error: ir/op-rule
  }
  return
}

// -----

func.func @f(%a: memref<f32>) {
  %r = acc.private varPtr(%a : memref<f32>) -> memref<f32> // error: acc/invalid-clause
  return
}

// -----

func.func @f(%a: memref<f32>) {
  %r = acc.private varPtr(%a : memref<f32>) recipe(@f) -> memref<f32> // error: ir/symbol
  return
}

// -----

acc.private.recipe @own : memref<f32> init {
^a(%x: memref<f32>):
  acc.yield %x : memref<f32>
}
func.func @f(%a: memref<f32>) {
  %r = acc.private varPtr(%a : memref<f32>) recipe(@own) -> memref<f32>
  acc.serial private(%r : memref<f32>) {
    acc.yield
  }
  return
}
acc.routine @routine func(@f) gang

// -----

acc.private.recipe @own : f32 init {
^a(%x: i32): // error: ir/type-mismatch
  acc.yield %x : i32
}

// -----

acc.firstprivate.recipe @own : f32 init { // error: ir/region
^a(%x: f32):
  acc.yield %x : f32
} copy {
^a(%x: f32):
  acc.terminator
}

// -----

acc.reduction.recipe @sum : f32 reduction_operator <add> init {
^a(%x: f32):
  acc.yield %x : f32
} combiner {
^a(%x: f32, %y: f32):
  acc.yield // error: ir/type-mismatch
}

// -----

acc.routine @routine func(@f) gang seq([#acc.device_type<radeon>])

// -----

acc.routine @routine func(@f) gang seq // error: acc/invalid-clause

// -----

func.func @f(%a: memref<f32>) {
  %r = acc.use_device varPtr(%a : memref<f32>) -> memref<f32>
  %again = acc.use_device varPtr(%a : memref<f32>) -> memref<f32>
  acc.host_data dataOperands(%r, %again : memref<f32>, memref<f32>) { // error: acc/invalid-clause
    acc.terminator
  }
  return
}
