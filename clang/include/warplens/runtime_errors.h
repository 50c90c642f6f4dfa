// The runtime's errors, with the numbers and the words that programs print.
#pragma once

#define WARPLENS_ERRORS(X)                                                                        \
  X(cudaSuccess, 0, "no error")                                                                   \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                                 \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                                \
  X(cudaErrorInitializationError, 3, "initialization error")                                      \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                           \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                     \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                          \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                                  \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                     \
  X(cudaErrorInsufficientDriver, 35, "CUDA driver version is insufficient for CUDA runtime version") \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                                \
  X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                                 \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                        \
  X(cudaErrorUnsupportedLimit, 215, "limit is not supported on this architecture")                \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                               \
  X(cudaErrorNotReady, 600, "device not ready")                                                   \
  X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                     \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")                \
  X(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated")                       \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")                     \
  X(cudaErrorAssert, 710, "device-side assert triggered")                                         \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                                        \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                                    \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")             \
  X(cudaErrorNotSupported, 801, "operation not supported")                                        \
  X(cudaErrorInvalidClusterSize, 912, "invalid cluster size")                                     \
  X(cudaErrorUnknown, 999, "unknown error")

#define WARPLENS_NUMBER(name, number, words) name = number,
enum cudaError { WARPLENS_ERRORS(WARPLENS_NUMBER) };
typedef cudaError cudaError_t;

#define WARPLENS_NAME(name, number, words) case name: return #name;
inline const char *cudaGetErrorName(cudaError_t error) {
  switch (error) { WARPLENS_ERRORS(WARPLENS_NAME) }
  return "unrecognized error code";
}

#define WARPLENS_WORDS(name, number, words) case name: return words;
inline const char *cudaGetErrorString(cudaError_t error) {
  switch (error) { WARPLENS_ERRORS(WARPLENS_WORDS) }
  return "unrecognized error code";
}
#undef WARPLENS_WORDS
#undef WARPLENS_NAME
#undef WARPLENS_NUMBER
#undef WARPLENS_ERRORS

namespace __warplens {
inline cudaError_t last_error = cudaSuccess;

// A later success does not clear an error.
inline cudaError_t noted(cudaError_t error) {
  if (error != cudaSuccess) last_error = error;
  return error;
}
}

WARPLENS_API cudaPeekAtLastError() {
  __warplens_see_errors();
  return __warplens::last_error;
}

WARPLENS_API cudaGetLastError() {
  cudaError_t error = cudaPeekAtLastError();
  __warplens::last_error = cudaSuccess;
  return error;
}
