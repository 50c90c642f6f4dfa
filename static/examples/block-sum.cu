// A sum in two launches: each block adds up its part, and one block adds up the parts.
// Delete a `__syncthreads()`, and the run finds the race.
// warplens: run

#include <stdio.h>

const int THREADS = 64;

__global__ void blockSum(const int *in, int *out, int n) {
  __shared__ int partial[THREADS];
  int tid = threadIdx.x;
  int i = blockIdx.x * blockDim.x + tid;
  partial[tid] = i < n ? in[i] : 0;
  __syncthreads(); // All have stored their element.

  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    if (tid < stride) {
      partial[tid] += partial[tid + stride];
    }
    __syncthreads(); // All have ended this round.
  }
  if (tid == 0) {
    out[blockIdx.x] = partial[0];
  }
}

int main() {
  const int n = 200, blocks = (n + THREADS - 1) / THREADS;
  int *numbers, *parts, *total;
  cudaMallocManaged(&numbers, n * sizeof(int));
  cudaMallocManaged(&parts, blocks * sizeof(int));
  cudaMallocManaged(&total, sizeof(int));
  for (int i = 0; i < n; i++) {
    numbers[i] = i + 1;
  }

  blockSum<<<blocks, THREADS>>>(numbers, parts, n);
  blockSum<<<1, THREADS>>>(parts, total, blocks);
  cudaDeviceSynchronize();
  printf("The sum is %d\n", *total); // prints: The sum is 20100
}
