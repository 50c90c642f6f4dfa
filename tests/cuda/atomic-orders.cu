// warplens: --chip sm_90 run --grid 2 --block 1
// A release or an acquire orders through its own flag, and through no other.
#include <cuda/atomic>
using namespace cuda::std;

__device__ int released, acquired, fenced, failed;
__device__ cuda::atomic<int, cuda::thread_scope_device> flags[4], other;

__global__ void publish() {
  if (blockIdx.x == 0) {
    released = 1;
    other.store(1, memory_order_release);
    flags[0].store(1, memory_order_relaxed);
    fenced = 1;
    cuda::atomic_thread_fence(memory_order_acquire);
    flags[1].store(1, memory_order_relaxed);
    cuda::atomic<int, cuda::thread_scope_device> &last = flags[2];
    acquired = 1;
    last.store(1, memory_order_release);
    failed = 1;
    flags[3].store(1, memory_order_release);
  } else {
    while (!flags[0].load(memory_order_acquire)) {}
    released++; // error: run/race
    while (!flags[1].load(memory_order_acquire)) {}
    fenced++; // error: run/race
    while (!flags[2].load(memory_order_relaxed)) {}
    other.fetch_add(1, memory_order_acquire);
    acquired++; // error: run/race
    for (int zero = 0; flags[3].compare_exchange_strong(zero, 0, memory_order_release, memory_order_acquire);) {}
    failed++;
  }
}
