// Threads past the end of the data skip the barrier that the others wait at.
// Move the barrier out of the `if`, and the warning goes.

__global__ void reverse(int *data, int n, int *done) {
  __shared__ int staged[256];
  int tid = threadIdx.x;
  if (tid < n) {
    staged[tid] = data[tid];
    __syncthreads();
    data[tid] = staged[n - 1 - tid];
  }
  if (tid == 0) {
    *done = 1;
  }
}
