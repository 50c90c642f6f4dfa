// warplens: --chip sm_60 run --grid 2 --block 1
// This chip has fences in place of orders.
#include <cuda/atomic>

__device__ int data;
__device__ cuda::atomic<int, cuda::thread_scope_device> arrived;

__global__ void publish() {
  int t = blockIdx.x;
  if (t == 1) data = 7;
  arrived.fetch_add(1, cuda::memory_order_release);
  if (t != 0) return;
  while (arrived.load(cuda::memory_order_acquire) < 2) {}
  assert(data == 7);
}
