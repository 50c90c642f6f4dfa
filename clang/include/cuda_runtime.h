// Both sides of every compilation read this first, as they do with nvcc.
#pragma once

#include "warplens/device.h"
#include "warplens/runtime.h"

// The device's side never emits these, and so need not read them.
#ifndef __CUDA_ARCH__
#include "warplens/host_c_library.h"
#include "warplens/host_containers.h"
#include "warplens/host_parsing.h"
#include "warplens/host_startup.h"
#endif
