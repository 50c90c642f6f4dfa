// A plain check translates only what has a say in a warning. Here each function but the last has one.
gpu.module @through_calls {
  func.func @wait() {
    gpu.barrier
    return
  }
  func.func @own_index() -> index {
    %t = gpu.thread_id x
    return %t : index
  }
  func.func @wait_if_first(%t: index) {
    %zero = arith.constant 0 : index
    %first = arith.cmpi eq, %t, %zero : index
    scf.if %first {
      func.call @wait() : () -> () // warning: divergence/barrier
    }
    return
  }
  gpu.func @kernel() kernel {
    %t = func.call @own_index() : () -> index
    func.call @wait_if_first(%t) : (index) -> ()
    gpu.return
  }
  gpu.func @apart() kernel {
    %t = func.call @own_index() : () -> index
    gpu.return
  }
}

// -----

gpu.module @library_barrier {
  llvm.func @__syncthreads()
  llvm.func @kernel() attributes {nvvm.kernel} {
    %t = nvvm.read.ptx.sreg.tid.x : i32
    %zero = llvm.mlir.constant(0 : i32) : i32
    %first = llvm.icmp "eq" %t, %zero : i32
    llvm.cond_br %first, ^wait, ^end
  ^wait:
    llvm.call @__syncthreads() : () -> () // warning: divergence/barrier
    llvm.br ^end
  ^end:
    llvm.return
  }
}

// -----

gpu.module @same_in_the_block {
  func.func @block_index() -> index {
    %b = gpu.block_id x
    return %b : index
  }
  gpu.func @kernel() kernel {
    %b = func.call @block_index() : () -> index
    %zero = arith.constant 0 : index
    %first = arith.cmpi eq, %b, %zero : index
    scf.if %first {
      gpu.barrier
    }
    gpu.return
  }
}
