// The one device. Its limits are the chip's. A chip does not fix its size or its speed, so those are made up, and small.
#pragma once

enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess };
enum : unsigned {
  cudaDeviceScheduleAuto,
  cudaDeviceScheduleSpin,
  cudaDeviceScheduleYield,
  cudaDeviceScheduleBlockingSync = 4,
  cudaDeviceBlockingSync = cudaDeviceScheduleBlockingSync,
  cudaDeviceMapHost = 8,
};
enum cudaLimit : unsigned { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaSharedMemConfig { cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte };
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };

// The type and the name of the field, the name and the number of the attribute, and the value.
#define WARPLENS_PROPERTIES(X) \
  X(int, major, ComputeCapabilityMajor, 75, chip(ChipFact::number) / 10) \
  X(int, minor, ComputeCapabilityMinor, 76, chip(ChipFact::number) % 10) \
  X(int, warpSize, WarpSize, 10, 32) \
  X(int, maxThreadsPerBlock, MaxThreadsPerBlock, 1, 1024) \
  X(int, maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 39, chip(ChipFact::threads_on_multiprocessor)) \
  X(int, maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, 106, chip(ChipFact::blocks_on_multiprocessor)) \
  X(size_t, sharedMemPerBlock, MaxSharedMemoryPerBlock, 8, 48 << 10) \
  X(size_t, sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, 97, chip(ChipFact::shared_in_block)) \
  X(size_t, reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock, 111, reserved_shared()) \
  X(size_t, sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 81, chip(ChipFact::shared_in_block) + reserved_shared()) \
  X(size_t, totalConstMem, TotalConstantMemory, 9, 64 << 10) \
  X(int, regsPerBlock, MaxRegistersPerBlock, 12, 64 << 10) \
  X(int, regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 82, 64 << 10) \
  X(size_t, memPitch, MaxPitch, 11, INT_MAX) \
  X(size_t, textureAlignment, TextureAlignment, 14, 512) \
  X(int, multiProcessorCount, MultiProcessorCount, 16, multiprocessors) \
  X(int, clockRate, ClockRate, 13, 1000000) \
  X(int, memoryClockRate, MemoryClockRate, 36, 1000000) \
  X(int, memoryBusWidth, GlobalMemoryBusWidth, 37, 256) \
  X(int, l2CacheSize, L2CacheSize, 38, 4 << 20) \
  X(int, persistingL2CacheMaxSize, MaxPersistingL2CacheSize, 108, 0) \
  X(int, computeMode, ComputeMode, 20, cudaComputeModeDefault) \
  X(int, deviceOverlap, GpuOverlap, 15, 1) \
  X(int, asyncEngineCount, AsyncEngineCount, 40, 2) \
  X(int, concurrentKernels, ConcurrentKernels, 31, 1) \
  X(int, kernelExecTimeoutEnabled, KernelExecTimeout, 17, 0) \
  X(int, integrated, Integrated, 18, 0) \
  X(int, isMultiGpuBoard, IsMultiGpuBoard, 84, 0) \
  X(int, ECCEnabled, EccEnabled, 32, 0) \
  X(int, tccDriver, TccDriver, 35, 0) \
  X(int, pciDomainID, PciDomainId, 50, 0) \
  X(int, pciBusID, PciBusId, 33, 0) \
  X(int, pciDeviceID, PciDeviceId, 34, 0) \
  X(int, canMapHostMemory, CanMapHostMemory, 19, 1) \
  X(int, unifiedAddressing, UnifiedAddressing, 41, 1) \
  X(int, managedMemory, ManagedMemory, 83, 1) \
  X(int, concurrentManagedAccess, ConcurrentManagedAccess, 89, chip(ChipFact::number) >= 60) \
  X(int, pageableMemoryAccess, PageableMemoryAccess, 88, 0) \
  X(int, hostNativeAtomicSupported, HostNativeAtomicSupported, 86, 0) \
  X(int, memoryPoolsSupported, MemoryPoolsSupported, 115, 1) \
  X(int, streamPrioritiesSupported, StreamPrioritiesSupported, 78, 0) \
  X(int, computePreemptionSupported, ComputePreemptionSupported, 90, chip(ChipFact::number) >= 60) \
  X(int, cooperativeLaunch, CooperativeLaunch, 95, chip(ChipFact::number) >= 60) \
  X(int, clusterLaunch, ClusterLaunch, 120, chip(ChipFact::number) >= 90)

#define WARPLENS_FIELD(T, field, attribute, number, value) T field;
struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem;
  int maxThreadsDim[3], maxGridSize[3];
  WARPLENS_PROPERTIES(WARPLENS_FIELD)
};

#define WARPLENS_ATTRIBUTE(T, field, attribute, number, value) cudaDevAttr##attribute = number,
enum cudaDeviceAttr {
  cudaDevAttrMaxBlockDimX = 2,
  cudaDevAttrMaxBlockDimY,
  cudaDevAttrMaxBlockDimZ,
  cudaDevAttrMaxGridDimX,
  cudaDevAttrMaxGridDimY,
  cudaDevAttrMaxGridDimZ,
  WARPLENS_PROPERTIES(WARPLENS_ATTRIBUTE)
};

namespace __warplens {
constexpr int multiprocessors = 2;
constexpr size_t device_bytes = size_t(8) << 30;

// By `cudaLimit`. They are only kept, since the simulator has limits of its own.
struct Limits {
  size_t bytes[3] = {1 << 10, 1 << 20, 8 << 20};
};
inline Limits limits;

inline int chip(ChipFact fact) { return int(__warplens_describe_chip(fact)); }
inline int reserved_shared() { return chip(ChipFact::number) >= 80 ? 1024 : 0; }
inline cudaError_t check_device(int device) { return noted(device == 0 ? cudaSuccess : cudaErrorInvalidDevice); }

#define WARPLENS_VALUE(T, field, attribute, number, value) all.field = value;
inline cudaDeviceProp properties() {
  cudaDeviceProp all = {"", device_bytes, {1024, 1024, 64}, {INT_MAX, 65535, 65535}};
  snprintf(all.name, sizeof all.name, "Warplens sm_%d", chip(ChipFact::number));
  WARPLENS_PROPERTIES(WARPLENS_VALUE)
  return all;
}

#define WARPLENS_CASE(T, field, attribute, number, value) case cudaDevAttr##attribute: return int(all.field);
inline int property(cudaDeviceAttr attribute) {
  cudaDeviceProp all = properties();
  switch (attribute) {
    WARPLENS_PROPERTIES(WARPLENS_CASE)
  default:
    if (attribute < cudaDevAttrMaxGridDimX) return all.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX];
    return all.maxGridSize[attribute - cudaDevAttrMaxGridDimX];
  }
}
}
#undef WARPLENS_CASE
#undef WARPLENS_VALUE
#undef WARPLENS_ATTRIBUTE
#undef WARPLENS_FIELD
#undef WARPLENS_PROPERTIES

WARPLENS_API cudaGetDeviceCount(int *count) { return *count = 1, cudaSuccess; }
WARPLENS_API cudaGetDevice(int *device) { return *device = 0, cudaSuccess; }
WARPLENS_API cudaChooseDevice(int *device, const cudaDeviceProp *) { return cudaGetDevice(device); }
WARPLENS_API cudaSetDevice(int device) { return __warplens::check_device(device); }
WARPLENS_API cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  if (device == 0) *properties = __warplens::properties();
  return __warplens::check_device(device);
}
WARPLENS_API cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  if (device == 0) *value = __warplens::property(attribute);
  return __warplens::check_device(device);
}
WARPLENS_API cudaDeviceCanAccessPeer(int *can, int device, int peer) { return *can = 0, __warplens::check_device(device | peer); }
WARPLENS_API cudaDeviceEnablePeerAccess(int, unsigned) { return __warplens::noted(cudaErrorInvalidDevice); }
WARPLENS_API cudaDeviceDisablePeerAccess(int) { return __warplens::noted(cudaErrorInvalidDevice); }
WARPLENS_API cudaRuntimeGetVersion(int *version) { return *version = CUDART_VERSION, cudaSuccess; }
WARPLENS_API cudaDriverGetVersion(int *version) { return cudaRuntimeGetVersion(version); }

WARPLENS_API cudaDeviceGetLimit(size_t *bytes, cudaLimit limit) {
  if (limit > cudaLimitMallocHeapSize) return __warplens::noted(cudaErrorUnsupportedLimit);
  return *bytes = __warplens::limits.bytes[limit], cudaSuccess;
}
WARPLENS_API cudaDeviceSetLimit(cudaLimit limit, size_t bytes) {
  if (limit > cudaLimitMallocHeapSize) return __warplens::noted(cudaErrorUnsupportedLimit);
  return __warplens::limits.bytes[limit] = bytes, cudaSuccess;
}

// These only tune speed.
WARPLENS_API cudaSetDeviceFlags(unsigned) { return cudaSuccess; }
WARPLENS_API cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
WARPLENS_API cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
