// A warp sums an array: each lane adds up its share, and shuffles bring the shares together.
//
//   for (int i = lane; i < n; i += 32) sum += in[i];
//   for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
//   if (lane == 0) *out = sum;
//
// Try this: pick Branches above the output, and watch the loops become blocks.

gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
  gpu.func @warp_sum(%in: memref<?xf32>, %n: index, %out: memref<f32>) kernel {
    %zero = arith.constant 0.0 : f32
    %first = arith.constant 0 : index
    %stride = arith.constant 32 : index
    %none = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %half = arith.constant 16 : i32
    %width = arith.constant 32 : i32
    %lane = gpu.thread_id x

    %share = scf.for %i = %lane to %n step %stride iter_args(%sum = %zero) -> (f32) {
      %x = memref.load %in[%i] : memref<?xf32>
      %more = arith.addf %sum, %x : f32
      scf.yield %more : f32
    }

    %total, %last = scf.while (%sum = %share, %d = %half) : (f32, i32) -> (f32, i32) {
      %again = arith.cmpi sgt, %d, %none : i32
      scf.condition(%again) %sum, %d : f32, i32
    } do {
    ^round(%mine: f32, %d: i32):
      %theirs, %valid = gpu.shuffle xor %mine, %d, %width : f32
      %both = arith.addf %mine, %theirs : f32
      %next = arith.shrui %d, %one : i32
      scf.yield %both, %next : f32, i32
    }

    %leads = arith.cmpi eq, %lane, %first : index
    scf.if %leads {
      memref.store %total, %out[] : memref<f32>
    }
    gpu.return
  }
}
