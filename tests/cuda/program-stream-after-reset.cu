// warplens: run
int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaDeviceReset();
  cudaStreamSynchronize(stream); // error: run/use-after-free
}
