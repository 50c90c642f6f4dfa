// Streams and events. Each is a queue of the simulator, so that it knows what the host has waited for.
#pragma once

struct CUstream_st {
  __warplens::Queue queue;
  unsigned flags;
};
struct CUevent_st {
  __warplens::Queue queue;
  unsigned flags;
  // Negative until it is recorded.
  long long time;
  // How often the host had waited by then.
  long long waits;
};
typedef CUstream_st *cudaStream_t;
typedef CUevent_st *cudaEvent_t;
typedef void (*cudaHostFn_t)(void *);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void *);

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
enum : unsigned { cudaStreamDefault, cudaStreamNonBlocking };
enum : unsigned { cudaEventDefault, cudaEventBlockingSync, cudaEventDisableTiming, cudaEventInterprocess = 4 };

namespace __warplens {
constexpr Queue default_queue = 0;
inline Queue last_queue = default_queue;

inline long long waits_of_host;

// The streams that keep in step with the default one, the latest first. The work of a stream outlives it.
struct BlockingStream {
  Queue queue;
  BlockingStream *earlier;
};
inline BlockingStream *blocking_streams;
inline bool has_non_blocking_stream;

static WARPLENS_INLINE void wait(Queue awaited, Queue waiter) {
  waits_of_host += waiter == host;
  __warplens_wait(awaited, waiter);
}

static WARPLENS_INLINE bool is_created(cudaStream_t stream) { return (size_t)stream > (size_t)cudaStreamPerThread; }

// For new work. That of the default stream comes after that of all blocking streams, and theirs after its.
static WARPLENS_INLINE Queue queue_of(cudaStream_t stream) {
  if (is_created(stream)) {
    if (!(stream->flags & cudaStreamNonBlocking)) wait(default_queue, stream->queue);
    return stream->queue;
  }
  if (!has_non_blocking_stream) wait(all_queues, default_queue);
  else for (BlockingStream *it = blocking_streams; it; it = it->earlier) wait(it->queue, default_queue);
  return default_queue;
}

static WARPLENS_INLINE cudaError_t await(cudaStream_t stream, Queue waiter) { return wait(queue_of(stream), waiter), cudaSuccess; }

// Streams and events lie in the runtime's memory, so that a reset ends them.
template <class T> static WARPLENS_INLINE T &create(T **handle) {
  return *(*handle = (T *)__warplens_allocate(Memory::pinned, sizeof(T), handle));
}
WARPLENS_API destroy(void *handle) { return __warplens_release(Memory::pinned, handle, host), cudaSuccess; }
}

WARPLENS_API cudaDeviceSynchronize() { return __warplens::wait(__warplens::all_queues, __warplens::host), cudaSuccess; }
WARPLENS_API cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

WARPLENS_API cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  __warplens::create(stream) = {++__warplens::last_queue, flags};
  if (flags & cudaStreamNonBlocking) __warplens::has_non_blocking_stream = true;
  else __warplens::blocking_streams = new __warplens::BlockingStream{__warplens::last_queue, __warplens::blocking_streams};
  return cudaSuccess;
}
WARPLENS_API cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }
WARPLENS_API cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int) {
  return cudaStreamCreateWithFlags(stream, flags);
}
WARPLENS_API cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = 0;
  return cudaSuccess;
}
WARPLENS_API cudaStreamDestroy(cudaStream_t stream) {
  if (!__warplens::is_created(stream)) return __warplens::noted(cudaErrorInvalidResourceHandle);
  return __warplens::destroy(stream);
}
WARPLENS_API cudaStreamSynchronize(cudaStream_t stream) { return __warplens::await(stream, __warplens::host); }
WARPLENS_API cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
WARPLENS_API cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned = 0) {
  __warplens::wait(event->queue, __warplens::queue_of(stream));
  return cudaSuccess;
}
WARPLENS_API cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  cudaStreamSynchronize(stream);
  function(data);
  return cudaSuccess;
}
WARPLENS_API cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *data, unsigned) {
  function(stream, cudaStreamSynchronize(stream), data);
  return cudaSuccess;
}

WARPLENS_API cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  __warplens::create(event) = {++__warplens::last_queue, flags, -1, 0};
  return cudaSuccess;
}
WARPLENS_API cudaEventCreate(cudaEvent_t *event, unsigned flags = cudaEventDefault) {
  return cudaEventCreateWithFlags(event, flags);
}
WARPLENS_API cudaEventDestroy(cudaEvent_t event) { return __warplens::destroy(event); }
WARPLENS_API cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr) {
  event->time = __warplens_clock(), event->waits = __warplens::waits_of_host;
  __warplens_forget(event->queue);
  return __warplens::await(stream, event->queue);
}
WARPLENS_API cudaEventSynchronize(cudaEvent_t event) {
  __warplens::wait(event->queue, __warplens::host);
  return cudaSuccess;
}
WARPLENS_API cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }
WARPLENS_API cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (start->time < 0 || end->time < 0 || (start->flags | end->flags) & cudaEventDisableTiming)
    return __warplens::noted(cudaErrorInvalidResourceHandle);
  // The host has waited for nothing since, so a GPU would still be at work.
  if (end->waits == __warplens::waits_of_host) return cudaErrorNotReady;
  *milliseconds = float(end->time - start->time) / 1e6f;
  return cudaSuccess;
}
