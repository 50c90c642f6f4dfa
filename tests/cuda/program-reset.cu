// warplens: run
__device__ int counter = 5;
__global__ void count(int *out) { *out = ++counter; }

int main() {
  int *data, *heap = new int(1);
  for (int round = 0; round < 2; round++) {
    cudaMallocManaged(&data, sizeof(int));
    count<<<1, 1>>>(data);
    cudaDeviceSynchronize();
    printf("%d\n", *data * *heap);
    cudaDeviceReset();
  }
  // prints: 6
  // prints: 6
  return *data; // error: run/use-after-free
}
