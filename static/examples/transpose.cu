// A transpose through a tile. Under Counts, reading a column of the tile takes 32 passes.
// Make the tile one column wider, and the bank conflicts go.
// warplens: run --grid 1 --block 32,32 --arg f32[0..1024] --arg f32[0;1024] --arg 32

const int SIDE = 32;

__global__ void transpose(const float *in, float *out, int width) {
  __shared__ float tile[SIDE][SIDE];
  int left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(top + y) * width + left + x];
  __syncthreads();
  out[(left + y) * width + top + x] = tile[x][y];
}
