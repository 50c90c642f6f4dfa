// A whole program: it copies two vectors to the GPU, adds them there, and checks the sum.
// Try leaving out `if (i < n)`, or the copy back.
// warplens: run

#include <stdio.h>

__global__ void add(const float *a, const float *b, float *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    sum[i] = a[i] + b[i];
  }
}

int main() {
  const int n = 100;
  float a[n], b[n], sum[n];
  for (int i = 0; i < n; i++) {
    a[i] = i;
    b[i] = 2 * i;
  }

  float *deviceA, *deviceB, *deviceSum;
  cudaMalloc(&deviceA, sizeof a);
  cudaMalloc(&deviceB, sizeof b);
  cudaMalloc(&deviceSum, sizeof sum);
  cudaMemcpy(deviceA, a, sizeof a, cudaMemcpyHostToDevice);
  cudaMemcpy(deviceB, b, sizeof b, cudaMemcpyHostToDevice);

  add<<<(n + 63) / 64, 64>>>(deviceA, deviceB, deviceSum, n);

  cudaMemcpy(sum, deviceSum, sizeof sum, cudaMemcpyDeviceToHost);
  printf("%g + %g = %g\n", a[99], b[99], sum[99]); // prints: 99 + 198 = 297
  cudaFree(deviceA);
  cudaFree(deviceB);
  cudaFree(deviceSum);
}
