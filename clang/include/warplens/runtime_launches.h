// Launches, and what a program can set and ask about a kernel.
#pragma once

enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14,
};
enum cudaSharedCarveout { cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1, cudaSharedmemCarveoutMaxShared = 100 };
enum cudaLaunchAttributeID { cudaLaunchAttributeCooperative = 2, cudaLaunchAttributeClusterDimension = 4 };

struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

union cudaLaunchAttributeValue {
  int cooperative;
  struct { unsigned x, y, z; } clusterDim;
};
struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
};

namespace __warplens {
// What `<<<…>>>` has said. An argument of that launch may launch another kernel.
struct Configuration {
  dim3 grid, block;
  size_t shared;
  cudaStream_t stream;
  Configuration *outer;
};
inline Configuration *configuration;

// What `cudaFuncSetAttribute` has allowed, the latest first.
struct Allowance {
  const void *kernel;
  size_t shared;
  Allowance *earlier;
};
inline Allowance *allowances;

inline size_t allowed_shared(const void *kernel) {
  for (Allowance *it = allowances; it; it = it->earlier)
    if (it->kernel == kernel) return it->shared;
  return SIZE_MAX;
}

static WARPLENS_INLINE cudaError_t launch(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                                          cudaStream_t stream, dim3 cluster = {0, 0, 0}) {
  return noted(cudaError_t(__warplens_launch(kernel, arguments, shared, allowed_shared(kernel), queue_of(stream), grid.x,
                                             grid.y, grid.z, block.x, block.y, block.z, cluster.x, cluster.y, cluster.z)));
}

// Registers are not counted, since only ptxas knows them.
inline int resident_blocks(const void *kernel, int threads, size_t shared) {
  if (threads <= 0 || size_t(threads) > __warplens_describe_kernel(kernel, KernelFact::most_threads)) return 0;
  cudaDeviceProp device = properties();
  shared += __warplens_describe_kernel(kernel, KernelFact::static_shared_bytes) + device.reservedSharedMemPerBlock;
  int blocks = device.maxThreadsPerMultiProcessor / ((threads + 31) / 32 * 32);
  if (blocks > device.maxBlocksPerMultiProcessor) blocks = device.maxBlocksPerMultiProcessor;
  if (shared * blocks > device.sharedMemPerMultiprocessor) blocks = int(device.sharedMemPerMultiprocessor / shared);
  return blocks;
}

template <class T> struct Exactly { using Type = T; };
}

// Clang turns `<<<…>>>` into calls of these three.
extern "C" {
inline unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = nullptr) {
  __warplens::configuration = new __warplens::Configuration{grid, block, shared, stream, __warplens::configuration};
  return cudaSuccess;
}

__attribute__((used)) inline cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, cudaStream_t *stream) {
  __warplens::Configuration *last = __warplens::configuration;
  *grid = last->grid, *block = last->block, *shared = last->shared, *stream = last->stream;
  __warplens::configuration = last->outer;
  delete last;
  return cudaSuccess;
}

__attribute__((used)) inline cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                                          size_t shared = 0, cudaStream_t stream = nullptr) {
  return __warplens::launch(kernel, grid, block, arguments, shared, stream);
}
}

template <class... Parameters>
WARPLENS_API cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void **arguments, size_t shared = 0,
                              cudaStream_t stream = nullptr) {
  return __warplens::launch((const void *)kernel, grid, block, arguments, shared, stream);
}

template <class Kernel>
WARPLENS_API cudaLaunchCooperativeKernel(Kernel *kernel, dim3 grid, dim3 block, void **arguments, size_t shared = 0,
                                         cudaStream_t stream = nullptr) {
  size_t room = __warplens::resident_blocks((const void *)kernel, block.x * block.y * block.z, shared);
  if (room > 0 && size_t(grid.x) * grid.y * grid.z > room * __warplens::multiprocessors)
    return __warplens::noted(cudaErrorCooperativeLaunchTooLarge);
  return __warplens::launch((const void *)kernel, grid, block, arguments, shared, stream);
}

template <class... Parameters>
WARPLENS_API cudaLaunchKernelEx(const cudaLaunchConfig_t *how, void (*kernel)(Parameters...),
                                typename __warplens::Exactly<Parameters>::Type... values) {
  void *arguments[] = {(void *)&values..., nullptr};
  dim3 cluster = {0, 0, 0};
  for (cudaLaunchAttribute *it = how->attrs; it != how->attrs + how->numAttrs; it++)
    if (it->id == cudaLaunchAttributeClusterDimension) cluster = {it->val.clusterDim.x, it->val.clusterDim.y, it->val.clusterDim.z};
  return __warplens::launch((const void *)kernel, how->gridDim, how->blockDim, arguments, how->dynamicSmemBytes, how->stream, cluster);
}

template <class Kernel> WARPLENS_API cudaFuncSetCacheConfig(Kernel *, cudaFuncCache) { return cudaSuccess; }

// Only ptxas knows a kernel's registers, constants and local memory. It is said to have the 32 registers that cost no occupancy.
template <class Kernel> WARPLENS_API cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel *kernel) {
  using namespace __warplens;
  size_t fixed = __warplens_describe_kernel((const void *)kernel, KernelFact::static_shared_bytes);
  size_t dynamic = allowed_shared((const void *)kernel);
  if (dynamic == SIZE_MAX) dynamic = properties().sharedMemPerBlock - fixed;
  int threads = __warplens_describe_kernel((const void *)kernel, KernelFact::most_threads), version = chip(ChipFact::number);
  *attributes = {fixed, 0, 0, threads, 32, version, version, 0, int(dynamic), cudaSharedmemCarveoutDefault};
  return cudaSuccess;
}

template <class Kernel> WARPLENS_API cudaFuncSetAttribute(Kernel *kernel, cudaFuncAttribute attribute, int value) {
  using namespace __warplens;
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  size_t fixed = __warplens_describe_kernel((const void *)kernel, KernelFact::static_shared_bytes);
  if (value < 0 || fixed + value > size_t(chip(ChipFact::shared_in_block))) return noted(cudaErrorInvalidValue);
  allowances = new Allowance{(const void *)kernel, size_t(value), allowances};
  return cudaSuccess;
}

template <class Kernel>
WARPLENS_API cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel *kernel, int threads, size_t shared) {
  *blocks = __warplens::resident_blocks((const void *)kernel, threads, shared);
  return cudaSuccess;
}

// The largest block of those that keep the most threads resident.
template <class Kernel>
WARPLENS_API cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, Kernel *kernel, size_t shared = 0, int most = 0) {
  int best_blocks = 0, best_threads = 0;
  for (int threads = most > 0 && most < 1024 ? most : 1024; threads > 0; threads = (threads - 1) / 32 * 32) {
    int blocks = __warplens::resident_blocks((const void *)kernel, threads, shared);
    if (blocks * threads > best_blocks * best_threads) best_blocks = blocks, best_threads = threads;
  }
  *grid = best_blocks * __warplens::multiprocessors, *block = best_threads;
  return cudaSuccess;
}
