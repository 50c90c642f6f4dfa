// Allocations, copies and symbols.
#pragma once

enum cudaMemcpyKind { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy,
};
enum : unsigned { cudaHostAllocDefault, cudaHostAllocPortable, cudaHostAllocMapped, cudaHostAllocWriteCombined = 4 };
enum : unsigned { cudaHostRegisterDefault, cudaHostRegisterPortable, cudaHostRegisterMapped };
enum : unsigned { cudaMemAttachGlobal = 1, cudaMemAttachHost, cudaMemAttachSingle = 4 };
constexpr int cudaCpuDeviceId = -1;

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};

namespace __warplens {
constexpr size_t pitch_alignment = 512;
// By `cudaMalloc` and its kin, and not yet freed.
inline size_t allocated_bytes;

template <class T> WARPLENS_API allocate(Memory memory, T **pointer, size_t bytes) {
  if (!pointer) return noted(cudaErrorInvalidValue);
  if (bytes > device_bytes) return noted(cudaErrorMemoryAllocation);
  *pointer = bytes ? (T *)__warplens_allocate(memory, bytes, pointer) : nullptr;
  if (memory == Memory::device) allocated_bytes += bytes;
  return cudaSuccess;
}

static WARPLENS_INLINE bool is_device_memory(const void *address) {
  return __warplens_describe(address, Fact::memory) == cudaMemoryTypeDevice;
}

// The host waits for a fill only if it can reach the memory itself.
WARPLENS_API finish_fill(void *to) { return is_device_memory(to) ? cudaSuccess : cudaStreamSynchronize(nullptr); }

WARPLENS_API release(Memory memory, void *address, Queue queue = host) {
  if (queue == host) cudaDeviceSynchronize();
  if (is_device_memory(address)) allocated_bytes -= __warplens_describe(address, Fact::bytes_to_end);
  __warplens_release(memory, address, queue);
  return cudaSuccess;
}

static WARPLENS_INLINE char *in_symbol(const void *symbol, size_t offset) {
  size_t address = __warplens_describe(symbol, Fact::address_of_symbol);
  if (!address) __warplens_refuse_symbol();
  return (char *)address + offset;
}

// A symbol is given as the variable itself, or as its address in a `const void *`.
template <class T> static WARPLENS_INLINE const void *symbol(const T &variable) {
  if constexpr (__is_same(T, const void *)) return variable;
  return (const void *)&variable;
}

}

template <class T> WARPLENS_API cudaMalloc(T **pointer, size_t bytes) {
  return __warplens::allocate(__warplens::Memory::device, pointer, bytes);
}
template <class T> WARPLENS_API cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t) { return cudaMalloc(pointer, bytes); }
template <class T> WARPLENS_API cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
  *pitch = (width + __warplens::pitch_alignment - 1) / __warplens::pitch_alignment * __warplens::pitch_alignment;
  return cudaMalloc(pointer, *pitch * height);
}
template <class T> WARPLENS_API cudaMallocManaged(T **pointer, size_t bytes, unsigned = cudaMemAttachGlobal) {
  return __warplens::allocate(__warplens::Memory::managed, pointer, bytes);
}
template <class T> WARPLENS_API cudaMallocHost(T **pointer, size_t bytes, unsigned = cudaHostAllocDefault) {
  return __warplens::allocate(__warplens::Memory::pinned, pointer, bytes);
}
template <class T> WARPLENS_API cudaHostAlloc(T **pointer, size_t bytes, unsigned) { return cudaMallocHost(pointer, bytes); }

WARPLENS_API cudaFree(void *address) { return __warplens::release(__warplens::Memory::device, address); }
WARPLENS_API cudaFreeAsync(void *address, cudaStream_t stream) {
  return __warplens::release(__warplens::Memory::device, address, __warplens::queue_of(stream));
}
WARPLENS_API cudaFreeHost(void *address) { return __warplens::release(__warplens::Memory::pinned, address); }

WARPLENS_API cudaHostRegister(void *address, size_t, unsigned) { return __warplens_register(address, true), cudaSuccess; }
WARPLENS_API cudaHostUnregister(void *address) { return __warplens_register(address, false), cudaDeviceSynchronize(); }

WARPLENS_API cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *address) {
  auto type = cudaMemoryType(__warplens_describe(address, __warplens::Fact::memory));
  void *same = (void *)address;
  *attributes = {type, 0, type == cudaMemoryTypeUnregistered ? nullptr : same, type == cudaMemoryTypeDevice ? nullptr : same};
  return cudaSuccess;
}
template <class T> WARPLENS_API cudaHostGetDevicePointer(T **pointer, void *address, unsigned) {
  if (__warplens_describe(address, __warplens::Fact::memory) != cudaMemoryTypeHost) return __warplens::noted(cudaErrorInvalidValue);
  *pointer = (T *)address;
  return cudaSuccess;
}

WARPLENS_API cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind direction, cudaStream_t stream = nullptr) {
  __warplens_copy(to, from, bytes, direction, __warplens::queue_of(stream));
  // A copy into memory that is not pinned is over when the call returns.
  if (__warplens_describe(to, __warplens::Fact::memory) == cudaMemoryTypeUnregistered) cudaStreamSynchronize(stream);
  return cudaSuccess;
}
// The host does not wait for a copy within the device.
WARPLENS_API cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind direction) {
  cudaMemcpyAsync(to, from, bytes, direction);
  return __warplens::is_device_memory(to) && __warplens::is_device_memory(from) ? cudaSuccess : cudaStreamSynchronize(nullptr);
}
WARPLENS_API cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                               cudaMemcpyKind direction, cudaStream_t stream = nullptr) {
  if (width > to_pitch || width > from_pitch) return __warplens::noted(cudaErrorInvalidPitchValue);
  for (size_t row = 0; row < height; row++)
    cudaMemcpyAsync((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width, direction, stream);
  return cudaSuccess;
}
WARPLENS_API cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                          cudaMemcpyKind direction) {
  cudaError_t error = cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, direction);
  return cudaStreamSynchronize(nullptr), error;
}

WARPLENS_API cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream = nullptr) {
  return __warplens_fill(to, byte, bytes, __warplens::queue_of(stream)), cudaSuccess;
}
WARPLENS_API cudaMemset(void *to, int byte, size_t bytes) { return cudaMemsetAsync(to, byte, bytes), __warplens::finish_fill(to); }
WARPLENS_API cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream = nullptr) {
  for (size_t row = 0; row < height; row++) cudaMemsetAsync((char *)to + row * pitch, byte, width, stream);
  return cudaSuccess;
}
WARPLENS_API cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
  cudaMemset2DAsync(to, pitch, byte, width, height);
  return __warplens::finish_fill(to);
}

template <class T>
WARPLENS_API cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                cudaMemcpyKind direction = cudaMemcpyHostToDevice) {
  return cudaMemcpy(__warplens::in_symbol(__warplens::symbol(symbol), offset), from, bytes, direction);
}
template <class T>
WARPLENS_API cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                     cudaMemcpyKind direction = cudaMemcpyHostToDevice, cudaStream_t stream = nullptr) {
  return cudaMemcpyAsync(__warplens::in_symbol(__warplens::symbol(symbol), offset), from, bytes, direction, stream);
}
template <class T>
WARPLENS_API cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                  cudaMemcpyKind direction = cudaMemcpyDeviceToHost) {
  return cudaMemcpy(to, __warplens::in_symbol(__warplens::symbol(symbol), offset), bytes, direction);
}
template <class T>
WARPLENS_API cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                       cudaMemcpyKind direction = cudaMemcpyDeviceToHost, cudaStream_t stream = nullptr) {
  return cudaMemcpyAsync(to, __warplens::in_symbol(__warplens::symbol(symbol), offset), bytes, direction, stream);
}
template <class T> WARPLENS_API cudaGetSymbolAddress(void **address, const T &symbol) {
  *address = (void *)__warplens_describe(__warplens::symbol(symbol), __warplens::Fact::address_of_symbol);
  return __warplens::noted(*address ? cudaSuccess : cudaErrorInvalidSymbol);
}
template <class T> WARPLENS_API cudaGetSymbolSize(size_t *bytes, const T &symbol) {
  void *address;
  cudaError_t error = cudaGetSymbolAddress(&address, symbol);
  if (address) *bytes = __warplens_describe(address, __warplens::Fact::bytes_to_end);
  return error;
}

// These only say where managed memory should lie.
WARPLENS_API cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = nullptr) { return cudaSuccess; }
WARPLENS_API cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int) { return cudaSuccess; }
WARPLENS_API cudaStreamAttachMemAsync(cudaStream_t, void *, size_t = 0, unsigned = cudaMemAttachSingle) { return cudaSuccess; }

WARPLENS_API cudaMemGetInfo(size_t *free, size_t *total) {
  *total = __warplens::device_bytes, *free = *total - __warplens::allocated_bytes;
  return cudaSuccess;
}

WARPLENS_API cudaDeviceReset() {
  using namespace __warplens;
  cudaDeviceSynchronize();
  __warplens_reset();
  allocated_bytes = 0, allowances = nullptr, limits = {};
  return cudaSuccess;
}
WARPLENS_API cudaThreadExit() { return cudaDeviceReset(); }
