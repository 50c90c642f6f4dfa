// warplens: run
__global__ void fill(int *out, int stride, int value) { out[stride * threadIdx.x] = value; }
__global__ void sum(int *total, const int *from) { atomicAdd(total, from[threadIdx.x]); }
__global__ void produce(int *data, int *flag) { *data = 9, __threadfence(), atomicExch(flag, 1); }
__global__ void consume(int *data, int *flag) {
  while (!atomicAdd(flag, 0)) {}
  __threadfence();
  ++*data;
}

int main() {
  int *data, *total, result;
  cudaMalloc(&data, 64), cudaMalloc(&total, 4);
  cudaStream_t one, two;
  cudaStreamCreate(&one), cudaStreamCreate(&two);
  cudaEvent_t filled, summed[2];
  cudaEventCreate(&filled), cudaEventCreate(&summed[0]), cudaEventCreate(&summed[1]);

  // Interleaved elements, and then the same value.
  fill<<<1, 8, 0, one>>>(data, 2, 1);
  fill<<<1, 8, 0, two>>>(data + 1, 2, 2);
  fill<<<1, 8, 0, two>>>(data, 2, 1);
  // The default stream comes after both, and both after it. They only read and add.
  cudaMemset(total, 0, 4);
  sum<<<1, 16, 0, one>>>(total, data);
  sum<<<1, 16, 0, two>>>(total, data);
  cudaMemcpy(&result, total, 4, cudaMemcpyDeviceToHost);
  printf("%d\n", result); // prints: 48

  // One stream fills a half while the other sums the half before.
  for (int round = 0; round <= 6; round++) {
    if (round > 0) cudaStreamWaitEvent(two, filled);
    if (round < 6) {
      cudaStreamWaitEvent(one, summed[round % 2]);
      fill<<<1, 8, 0, one>>>(data + round % 2 * 8, 1, round);
      cudaEventRecord(filled, one);
    }
    if (round > 0) {
      sum<<<1, 8, 0, two>>>(total, data + (round - 1) % 2 * 8);
      cudaEventRecord(summed[(round - 1) % 2], two);
    }
  }
  cudaMemcpy(&result, total, 4, cudaMemcpyDeviceToHost);
  printf("%d\n", result); // prints: 168

  cudaMemset(total, 0, 4);
  produce<<<1, 1, 0, one>>>(data, total);
  consume<<<1, 1, 0, two>>>(data, total);
  cudaMemcpyAsync(&result, data, 4, cudaMemcpyDeviceToHost, two);
  cudaFreeAsync(data, two);
  printf("%d\n", result); // prints: 10
}
