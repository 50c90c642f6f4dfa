// It gives the numbers that it gives on the command line.
#pragma once
#include_next <__random/random_device.h>

#ifndef __CUDA_ARCH__
_LIBCPP_BEGIN_NAMESPACE_STD
inline random_device::random_device(const string &) {}
inline random_device::~random_device() {}
inline unsigned random_device::operator()() { return __warplens::library::read_random_device(this); }
_LIBCPP_END_NAMESPACE_STD
#endif
