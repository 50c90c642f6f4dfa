// `cuda::barrier` for a block, and the copies that complete on it. From sm_80 on it is PTX's `mbarrier` in shared memory.
#pragma once

#include "atomic_ref.h"
#include "group_copies.h"

// Programs pass a token with `std::move`, and count on this header for it.
#include <utility>

namespace cuda {

template <thread_scope Scope> struct barrier {
  static_assert(Scope == thread_scope_block, "Warplens has `cuda::barrier` only for a block");
  using arrival_token = unsigned long long;
  unsigned long long __state;

#if __CUDA_ARCH__ >= 800
  WARPLENS_DEVICE_MEMBER unsigned __address() const { return __cvta_generic_to_shared(&__state); }

  friend WARPLENS_DEVICE_MEMBER void init(barrier *self, unsigned threads) {
    WARPLENS_VOLATILE("mbarrier.init.shared.b64 [%0], %1;" : : "r"(self->__address()), "r"(threads) : "memory");
  }

  WARPLENS_DEVICE_MEMBER arrival_token arrive() {
    arrival_token token;
    WARPLENS_VOLATILE("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(__address()) : "memory");
    return token;
  }

  WARPLENS_DEVICE_MEMBER void arrive_and_drop() {
    WARPLENS_VOLATILE("mbarrier.arrive_drop.shared.b64 _, [%0];" : : "r"(__address()) : "memory");
  }

  WARPLENS_DEVICE_MEMBER void wait(arrival_token token) const {
    unsigned is_over;
    do {
      WARPLENS_VOLATILE("{ .reg .pred over; mbarrier.test_wait.shared.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }"
                        : "=r"(is_over) : "r"(__address()), "l"(token) : "memory");
    } while (!is_over);
  }

  WARPLENS_DEVICE_MEMBER void wait_parity(bool parity) const {
    unsigned is_over;
    do {
      WARPLENS_VOLATILE("{ .reg .pred over; mbarrier.test_wait.parity.shared.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }"
                        : "=r"(is_over) : "r"(__address()), "r"(unsigned(parity)) : "memory");
    } while (!is_over);
  }

  // The phase lasts until the thread's copies so far have landed.
  WARPLENS_DEVICE_MEMBER void __await_copies() {
    WARPLENS_VOLATILE("cp.async.mbarrier.arrive.shared.b64 [%0];" : : "r"(__address()) : "memory");
  }
#else
  // From its low end, the state has the arrivals that the phase lacks, those of a whole phase, and the phase.
  static constexpr arrival_token __member = 1 << 20, __phase = __member * __member;

  WARPLENS_DEVICE_MEMBER auto __atomic() const { return atomic_ref<arrival_token, Scope>((arrival_token &)__state); }

  friend WARPLENS_DEVICE_MEMBER void init(barrier *self, unsigned threads) { self->__state = threads * (__member + 1); }

  WARPLENS_DEVICE_MEMBER arrival_token __arrive(arrival_token less) {
    arrival_token left = __atomic().fetch_sub(less, memory_order_release) - less;
    if (left % __member == 0) __atomic().fetch_add(__phase + left % __phase / __member, memory_order_relaxed);
    return left / __phase;
  }
  WARPLENS_DEVICE_MEMBER arrival_token arrive() { return __arrive(1); }
  WARPLENS_DEVICE_MEMBER void arrive_and_drop() { __arrive(__member + 1); }

  WARPLENS_DEVICE_MEMBER void wait_parity(bool parity) const {
    while (__atomic().load(memory_order_acquire) / __phase % 2 == parity) {}
  }
  WARPLENS_DEVICE_MEMBER void wait(arrival_token token) const { wait_parity(token % 2); }

  // A copy is made at once.
  WARPLENS_DEVICE_MEMBER void __await_copies() {}
#endif

  WARPLENS_DEVICE_MEMBER void arrive_and_wait() { wait(arrive()); }
};

template <class Group, thread_scope Scope>
WARPLENS_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes, barrier<Scope> &done) {
  __warplens::copy_together(group, to, from, bytes);
  done.__await_copies();
}

template <thread_scope Scope>
WARPLENS_DEVICE void memcpy_async(void *to, const void *from, size_t bytes, barrier<Scope> &done) {
  memcpy_async(cooperative_groups::this_thread(), to, from, bytes, done);
}

}
