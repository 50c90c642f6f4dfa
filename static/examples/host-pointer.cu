// The kernel is given the host's array, and not the copy that was made for it.
// warplens: run

__global__ void scale(float *data, float factor) {
  data[threadIdx.x] *= factor;
}

int main() {
  float values[32] = {1, 2, 3};
  float *onDevice;
  cudaMalloc(&onDevice, sizeof values);
  cudaMemcpy(onDevice, values, sizeof values, cudaMemcpyHostToDevice);
  scale<<<1, 32>>>(values, 2);
  cudaMemcpy(values, onDevice, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(onDevice);
}
