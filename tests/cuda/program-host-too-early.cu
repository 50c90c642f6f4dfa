// warplens: run
__global__ void copy(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void raise(int *data, volatile int *flag) {
  *data = 4;
  __threadfence_system();
  *flag = 1;
}
__global__ void add(int *sum) { atomicAdd_system(sum, 1); }

int main() {
  int *in, *out, *pinned, *on_device, seen;
  cudaMallocManaged(&in, 32), cudaMallocManaged(&out, 32), cudaMallocHost(&pinned, 32), cudaMalloc(&on_device, 32);
  cudaMemset(in, 0, 32), cudaMemset(out, 0, 32), cudaMemset(on_device, 0, 32);

  copy<<<1, 4>>>(out, in);
  seen = in[0], in[4] = 1, out[4] = 1;
  in[3] = 1; // error: run/race
  cudaDeviceSynchronize();

  // It writes what is there already.
  copy<<<1, 2>>>(out, in);
  out[1] = 7; // error: run/race
  cudaDeviceSynchronize();

  copy<<<1, 2>>>(out, in);
  cudaMemcpy(on_device, on_device + 4, 16, cudaMemcpyDeviceToDevice);
  seen = out[0]; // error: run/race
  cudaDeviceSynchronize();

  cudaMemsetAsync(pinned, 0, 32);
  seen = pinned[7]; // error: run/unfinished-copy
  cudaDeviceSynchronize();

  cudaMemcpyAsync(on_device, pinned, 32, cudaMemcpyHostToDevice);
  seen = pinned[0];
  memset(pinned, 0, 32); // error: run/unfinished-copy
  cudaDeviceSynchronize();

  add<<<1, 4>>>(pinned);
  __sync_fetch_and_add(pinned, 1);
  raise<<<1, 1>>>(pinned + 1, pinned + 2);
  while (!*(volatile int *)(pinned + 2)) {}
  printf("%d %d\n", pinned[0], pinned[1]); // prints: 5 4
}
