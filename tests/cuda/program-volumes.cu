// warplens: run
#include <cuComplex.h>

__global__ void rotate(cudaPitchedPtr volume) {
  auto *row = (cuComplex *)((char *)volume.ptr + (threadIdx.z * volume.ysize + threadIdx.y) * volume.pitch);
  row[threadIdx.x] = cuCdivf(cuCmulf(row[threadIdx.x], make_cuComplex(0, 4)), make_cuComplex(2, 0));
}

int main() {
  cuComplex cells[2][3][4] = {};
  cells[1][2][3] = make_cuComplex(3, 4);
  cudaMemcpy3DParms copy = {0};
  copy.extent = make_cudaExtent(sizeof **cells, 3, 2), copy.kind = cudaMemcpyDefault;
  copy.srcPtr = make_cudaPitchedPtr(cells, sizeof **cells, 4, 3);
  cudaMalloc3D(&copy.dstPtr, copy.extent);
  cudaMemcpy3D(&copy);
  cudaPitchedPtr volume = copy.dstPtr;
  rotate<<<1, dim3(4, 3, 2)>>>(volume);
  copy.dstPtr = copy.srcPtr, copy.srcPtr = volume;
  cudaMemcpy3D(&copy);
  printf("%g %g %g\n", cuCrealf(cells[1][2][3]), cuCimagf(cells[1][2][3]), cuCabsf(cells[1][2][3])); // prints: -8 6 10
  cudaMemset3D(volume, 0, copy.extent);
  cudaMemcpy3D(&copy);
  printf("%g\n", cuCabsf(cells[1][2][3])); // prints: 0
}
