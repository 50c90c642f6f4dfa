// warplens: run
__constant__ int scale;
__global__ void fill(int *out, int value) { out[threadIdx.x] = value; }
__global__ void copy(int *to, const int *from) { to[threadIdx.x] = scale * from[threadIdx.x]; }
__global__ void add_in_block(int *sum) { atomicAdd_block(sum, 1); }

int main() {
  int *a, *b, host[8] = {};
  cudaMalloc(&a, 32), cudaMalloc(&b, 32);
  cudaStream_t one, two, apart;
  cudaStreamCreate(&one), cudaStreamCreate(&two), cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEvent_t event;
  cudaEventCreate(&event);

  fill<<<1, 8, 0, one>>>(a, 1);
  copy<<<1, 8, 0, two>>>(b, a); // error: run/race
  cudaDeviceSynchronize();

  copy<<<1, 8, 0, one>>>(b, a);
  cudaMemcpyAsync(a, host, 32, cudaMemcpyHostToDevice, two); // error: run/race
  cudaDeviceSynchronize();

  copy<<<1, 8, 0, one>>>(b, a);
  cudaMemcpyToSymbolAsync(scale, host, 4, 0, cudaMemcpyHostToDevice, two); // error: run/race
  cudaDeviceSynchronize();

  cudaMemset(a, 1, 32);
  copy<<<1, 8, 0, apart>>>(b, a); // error: run/race
  cudaMemcpy(host, b, 32, cudaMemcpyDeviceToHost); // error: run/race
  cudaDeviceSynchronize();

  // The event stands only for its last place.
  fill<<<1, 8, 0, one>>>(a, 2);
  cudaEventRecord(event, one);
  cudaEventRecord(event, apart);
  cudaStreamWaitEvent(two, event);
  fill<<<1, 8, 0, two>>>(a, 3); // error: run/race
  cudaDeviceSynchronize();

  for (cudaStream_t stream : (cudaStream_t[]){one, two}) add_in_block<<<1, 1, 0, stream>>>(a); // error: run/race
  cudaDeviceSynchronize();

  fill<<<1, 8, 0, one>>>(a, 4);
  cudaFreeAsync(a, two); // error: run/race
}
