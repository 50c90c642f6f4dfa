// Every op is reported, and each by one rule.
gpu.module @m [#nvvm.target<chip = "sm_80">] {
  llvm.func @f(%x: i32) {
    %sum = nvvm.redux.sync add %x, %x : i32 -> i32
    nvvm.cluster.wait // error: target/unsupported-op
    nvvm.wgmma.fence.aligned // error: target/unsupported-op
    %won = nvvm.elect.sync -> i1 // error: chip/unsupported
    llvm.return
  }
}
// -----
// The fix adds a chip where there was none.
#bare = #nvvm.target
gpu.module @a [#bare] {
  llvm.func @f() {
    nvvm.cluster.wait // error: target/unsupported-op
    llvm.return
  }
}
gpu.module @b [#nvvm.target<O = 3, flags = {fast}>] {
  llvm.func @f() {
    nvvm.wgmma.fence.aligned // error: target/unsupported-op
    llvm.return
  }
}
// -----
// Each target counts, and an `a` feature is not inherited.
gpu.module @m [#nvvm.target<chip = "sm_90a">, #nvvm.target<chip = "sm_100a">] {
  llvm.func @f() {
    nvvm.wgmma.fence.aligned // error: target/unsupported-op
    llvm.return
  }
}
// -----
// A target holds only its own module.
module attributes {gpu.container_module} {
  gpu.module @old [#nvvm.target<chip = "sm_50">] {
  }
  gpu.module @open {
    llvm.func @f() {
      nvvm.cluster.wait
      llvm.return
    }
  }
  llvm.func @host(%p: !llvm.ptr, %x: i128) {
    %old = llvm.atomicrmw xchg %p, %x seq_cst : !llvm.ptr, i128
    llvm.return
  }
}
// -----
// Without MLIR's check, llc still refuses it.
gpu.module @m [#nvvm.target<chip = "sm_80", verifyTarget = false>] {
  llvm.func @f() {
    nvvm.cluster.wait // error: chip/unsupported
    llvm.return
  }
}
