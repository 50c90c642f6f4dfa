// The counts of `std::shared_ptr`, for a host with one thread. Each is one less than the number of its owners.
#pragma once
#include_next <__memory/shared_count.h>

#ifndef __CUDA_ARCH__
_LIBCPP_BEGIN_NAMESPACE_STD
inline __shared_count::~__shared_count() {}
inline __shared_weak_count::~__shared_weak_count() {}
inline const void *__shared_weak_count::__get_deleter(const type_info &) const noexcept { return nullptr; }
inline void __shared_weak_count::__release_weak() noexcept {
  if (__shared_weak_owners_-- == 0) __on_zero_shared_weak();
}
inline __shared_weak_count *__shared_weak_count::lock() noexcept {
  if (__shared_owners_ < 0) return nullptr;
  __shared_owners_++;
  return this;
}
_LIBCPP_END_NAMESPACE_STD
#endif
