// warplens: run --grid 1 --block 2
#include <cuda/atomic>
__device__ cuda::atomic<int, cuda::thread_scope_thread> count;

__global__ void narrow() {
  count++; // error: run/race
}
