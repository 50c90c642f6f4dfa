// warplens: run
__global__ void __launch_bounds__(128) tiled(float *out) {
  __shared__ float tile[100];
  tile[0] = erfinvf(0.5f) + lgammaf(3) + tgammaf(4);
  *out = tile[0];
}

int main() {
  cudaFuncAttributes kernel;
  cudaFuncGetAttributes(&kernel, tiled);
  printf("%zu %d %d\n", kernel.sharedSizeBytes, kernel.maxThreadsPerBlock, kernel.maxDynamicSharedSizeBytes); // prints: 400 128 48752

  size_t before, after;
  cudaDeviceGetLimit(&before, cudaLimitMallocHeapSize);
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 24);
  cudaDeviceGetLimit(&after, cudaLimitMallocHeapSize);
  printf("%zu %zu\n", before >> 20, after >> 20); // prints: 8 16

  float *out;
  cudaMallocManaged(&out, sizeof *out);
  tiled<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  printf("%.4f %.4f\n", *out, erfinv(0.5) + lgamma(3.0) + tgamma(4.0)); // prints: 7.1701 7.1701
}
