// The form of an op decides.
gpu.module @m [#nvvm.target<chip = "sm_80">] {
  llvm.func @f(%barrier: !llvm.ptr<3>, %n: i32, %x: f32) {
    nvvm.mbarrier.init %barrier, %n : !llvm.ptr<3>, i32
    %one = nvvm.mbarrier.arrive %barrier : !llvm.ptr<3> -> i64
    %many = nvvm.mbarrier.arrive %barrier, %n : !llvm.ptr<3> -> i64 // error: chip/unsupported
    %least = nvvm.redux.sync fmin %x, %n : f32 -> f32 // error: chip/unsupported
    llvm.return
  }
}
// -----
gpu.module @m [#nvvm.target<chip = "sm_70">] {
  llvm.func @llvm.nvvm.redux.sync.add(i32, i32) -> i32
  llvm.func @f(%x: i32) {
    %a = llvm.call @llvm.nvvm.redux.sync.add(%x, %x) : (i32, i32) -> i32 // error: chip/unsupported
    %b = llvm.call_intrinsic "llvm.nvvm.redux.sync.or"(%x, %x) : (i32, i32) -> i32 // error: chip/unsupported
    %c = llvm.call_intrinsic "llvm.amdgcn.workitem.id.x"() : () -> i32 // error: chip/unsupported
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "" : () -> () // error: chip/unsupported
    nvvm.inline_ptx "griddepcontrol.wait;" // error: chip/unsupported
    nvvm.inline_ptx "frobnicate;" // warning: unchecked/chip
    llvm.return
  }
  func.func @g(%tile: memref<8x8xf16, 3>, %i: index) {
    %cluster = gpu.cluster_id x // error: chip/unsupported
    %rows = nvgpu.ldmatrix %tile[%i, %i] {transpose = false, numTiles = 1 : i32} : memref<8x8xf16, 3> -> vector<1x2xf16> // error: chip/unsupported
    return
  }
}
// -----
gpu.module @m [#nvvm.target<chip = "sm_90", features = "+ptx78">] {
  llvm.func @f() {
    %won = nvvm.elect.sync -> i1 // error: chip/ptx-too-old
    llvm.return
  }
}
// -----
gpu.module @m [#nvvm.target<chip = "sm_90a", features = "+ptx60">] { // error: chip/ptx-too-old
}
// -----
gpu.module @m [#nvvm.target<chip = "sm_70">] {
  llvm.func @f(%p: !llvm.ptr, %local: !llvm.ptr<5>, %x: i32) {
    %a = llvm.cmpxchg %local, %x, %x monotonic monotonic : !llvm.ptr<5>, i32 // error: chip/unsupported
    %b = llvm.cmpxchg %p, %x, %x syncscope("block") acquire monotonic : !llvm.ptr, i32
    %c = llvm.cmpxchg %p, %x, %x syncscope("cluster") monotonic monotonic : !llvm.ptr, i32 // error: chip/unsupported
    %d = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<7> // error: chip/unsupported
    llvm.fence syncscope("agent") seq_cst // error: chip/unsupported
    llvm.return
  }
}
