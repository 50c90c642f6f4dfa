// The runtime API, for one device. Work is done when it is issued.
#pragma once

// Programs test for these.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12080
#define CUDARTAPI
#define CUDART_CB

#include "device.h"
#include "primitives.h"

// So that a fault in a call stands on the line of the call.
#define WARPLENS_API static WARPLENS_INLINE cudaError_t

#include "runtime_errors.h"

#include "runtime_streams.h"

#include "runtime_devices.h"
#include "runtime_launches.h"
#include "runtime_memory.h"

#include "runtime_volumes.h"

#ifndef __CUDA_ARCH__
// Clang has no such attribute for CUDA, so the simulator knows the variable by its section.
#undef __managed__
#define __managed__ __attribute__((device, section("warplens.managed")))
// A CPU rounds a product before it adds, unless it is told otherwise.
#pragma clang fp contract(off)
#endif

// nvcc and g++ take an array of the host whose size is a variable, without a word.
#pragma clang diagnostic ignored "-Wvla-extension"

// Otherwise a product or a quotient of complex numbers is a call of the compiler's own library.
#pragma STDC CX_LIMITED_RANGE ON

// Otherwise `std::stable_sort` gets a warning about the library's own code.
#ifdef _GLIBCXX17_DEPRECATED
#undef _GLIBCXX17_DEPRECATED
#define _GLIBCXX17_DEPRECATED
#endif

// Otherwise libstdc++ leaves parts of its templates to its compiled library.
#ifdef _GLIBCXX_EXTERN_TEMPLATE
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0
#endif
