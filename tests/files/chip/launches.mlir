// The largest block.
// warplens: --chip sm_80
func.func @f() {
  %one = arith.constant 1 : index
  %size = arith.constant 1024 : index
  %bytes = arith.constant 100000 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%tx, %ty, %tz) in (%x = %size, %y = %one, %z = %one) {
    gpu.terminator
  }
  return
}
// -----
// Too many threads in all,
// warplens: --chip sm_80
func.func @f() {
  %one = arith.constant 1 : index
  %size = arith.constant 33 : index
  %bytes = arith.constant 100000 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%tx, %ty, %tz) in (%x = %size, %y = %size, %z = %one) { // error: chip/over-limit
    gpu.terminator
  }
  return
}
// -----
// or along one axis.
// warplens: --chip sm_80
func.func @f() {
  %one = arith.constant 1 : index
  %size = arith.constant 128 : index
  %bytes = arith.constant 100000 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%tx, %ty, %tz) in (%x = %one, %y = %one, %z = %size) { // error: chip/over-limit
    gpu.terminator
  }
  return
}
// -----
// A grid has limits too.
// warplens: --chip sm_80
func.func @f() {
  %one = arith.constant 1 : index
  %size = arith.constant 65536 : index
  %bytes = arith.constant 100000 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %size, %gz = %one) threads(%tx, %ty, %tz) in (%x = %one, %y = %one, %z = %one) { // error: chip/over-limit
    gpu.terminator
  }
  return
}
// -----
// Dynamic shared memory that one chip has,
// warplens: --chip sm_80
func.func @f() {
  %one = arith.constant 1 : index
  %size = arith.constant 1 : index
  %bytes = arith.constant 100000 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%tx, %ty, %tz) in (%x = %one, %y = %one, %z = %one) dynamic_shared_memory_size %bytes {
    gpu.terminator
  }
  return
}
// -----
// and another has not.
// warplens: --chip sm_75
func.func @f() {
  %one = arith.constant 1 : index
  %size = arith.constant 1 : index
  %bytes = arith.constant 100000 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%tx, %ty, %tz) in (%x = %one, %y = %one, %z = %one) dynamic_shared_memory_size %bytes { // error: chip/over-limit
    gpu.terminator
  }
  return
}
// -----
// A kernel is launched on its own module's chip, and another vendor's is left alone.
module attributes {gpu.container_module} {
  gpu.module @m [#nvvm.target<chip = "sm_80">] {
    gpu.func @k() kernel {
      gpu.return
    }
  }
  gpu.module @other [#rocdl.target] { // warning: unchecked/type-or-attribute
    gpu.func @k() kernel {
      gpu.return
    }
  }
  func.func @f() {
    %one = arith.constant 1 : index
    %size = arith.constant 128 : index
    gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%one, %one, %size) // error: chip/over-limit
    gpu.launch_func @other::@k blocks in (%one, %one, %one) threads in (%one, %one, %size)
    return
  }
}
