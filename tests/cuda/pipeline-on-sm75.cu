// warplens: --chip sm_75 run --grid 1 --block 64 --arg i32[0..512]
#include <cuda/pipeline>

__global__ void staged(const int *in) {
  __shared__ int cells[2][64], beside[64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int t = threadIdx.x;
  for (int fetched = 0, used = 0; used < 7; used++) {
    for (; fetched < 7 && fetched < used + 2; fetched++) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, cells[fetched % 2], in + 64 * fetched, 256, pipeline);
      pipeline.producer_commit();
    }
    if (used == 6) beside[t] = t;
    pipeline.consumer_wait();
    assert(cells[used % 2][63 - t] == 64 * used + 63 - t);
    pipeline.consumer_release();
  }
  // It was written after the last commit, and a pipeline is no barrier.
  int late = beside[63 - t]; // error: run/race
}
