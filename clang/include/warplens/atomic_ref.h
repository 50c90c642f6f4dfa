// `cuda::atomic_ref` and `cuda::atomic`, for numbers of 4 and 8 bytes.
//
// An operation is PTX's of the same order and scope. As the PTX manual asks, a `seq_cst` one has a `fence.sc` before it.
#pragma once

#include "device.h"
#include "scopes.h"

namespace cuda {
enum memory_order {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst,
};
}

namespace __warplens {
using Order = cuda::memory_order;

WARPLENS_BOTH bool acquires(Order order) { return (order != cuda::memory_order_relaxed) & (order != cuda::memory_order_release); }
WARPLENS_BOTH bool releases(Order order) { return order >= cuda::memory_order_release; }

// The scope of one thread orders nothing, and guards against nobody.
template <cuda::thread_scope> struct Scoped {
  template <class T> WARPLENS_BOTH T load(T *address, Order) { return *address; }
  template <class T> WARPLENS_BOTH void store(T *address, T value, Order) { *address = value; }
  template <class T> WARPLENS_BOTH T exchange(T *address, T value, Order) {
    T old = *address;
    return *address = value, old;
  }
  template <class T> WARPLENS_BOTH T add(T *address, T value, Order order) { return exchange(address, *address + value, order); }
  template <class T> WARPLENS_BOTH T swap_if(T *address, T expected, T value, Order order) {
    return *address == expected ? exchange(address, value, order) : *address;
  }
  WARPLENS_BOTH void fence(Order) {}
};

#if __CUDA_ARCH__ >= 700
// PTX takes an order only as a word, and without optimization an argument is no constant. So each has its own case.
#define WARPLENS_ATOM(scope, operation, ...)                                                    \
  if (order == cuda::memory_order_seq_cst) WARPLENS_VOLATILE("fence.sc." scope ";" : : : "memory")                                        \
  switch (order) {                                                                              \
  case cuda::memory_order_relaxed: WARPLENS_VOLATILE("atom.relaxed." scope operation __VA_ARGS__) break; \
  case cuda::memory_order_consume:                                                              \
  case cuda::memory_order_acquire: WARPLENS_VOLATILE("atom.acquire." scope operation __VA_ARGS__) break; \
  case cuda::memory_order_release: WARPLENS_VOLATILE("atom.release." scope operation __VA_ARGS__) break; \
  default: WARPLENS_VOLATILE("atom.acq_rel." scope operation __VA_ARGS__)                       \
  }

#define WARPLENS_MODIFY(name, scope, T, operation, letter)                                                         \
  WARPLENS_DEVICE T name(T *address, T value, Order order) {                                                       \
    T old;                                                                                                         \
    WARPLENS_ATOM(scope, operation, " %0, [%1], %2;" : "=" letter(old) : "l"(address), letter(value) : "memory")   \
    return old;                                                                                                    \
  }

#define WARPLENS_OF_BITS(scope, T, bits, letter)                                                                   \
  WARPLENS_DEVICE T load(T *address, Order order) {                                                                \
    T value;                                                                                                       \
    if (order == cuda::memory_order_seq_cst) WARPLENS_VOLATILE("fence.sc." scope ";" : : : "memory")                                                         \
    if (acquires(order)) WARPLENS_VOLATILE("ld.acquire." scope ".b" bits " %0, [%1];" : "=" letter(value) : "l"(address) : "memory") \
    else WARPLENS_VOLATILE("ld.relaxed." scope ".b" bits " %0, [%1];" : "=" letter(value) : "l"(address) : "memory") \
    return value;                                                                                                  \
  }                                                                                                                \
  WARPLENS_DEVICE void store(T *address, T value, Order order) {                                                   \
    if (order == cuda::memory_order_seq_cst) WARPLENS_VOLATILE("fence.sc." scope ";" : : : "memory")                                                         \
    if (releases(order)) WARPLENS_VOLATILE("st.release." scope ".b" bits " [%0], %1;" : : "l"(address), letter(value) : "memory") \
    else WARPLENS_VOLATILE("st.relaxed." scope ".b" bits " [%0], %1;" : : "l"(address), letter(value) : "memory")  \
  }                                                                                                                \
  WARPLENS_DEVICE T swap_if(T *address, T expected, T value, Order order) {                                        \
    T old;                                                                                                         \
    WARPLENS_ATOM(scope, ".cas.b" bits, " %0, [%1], %2, %3;"                                                       \
                  : "=" letter(old) : "l"(address), letter(expected), letter(value) : "memory")                    \
    return old;                                                                                                    \
  }                                                                                                                \
  WARPLENS_MODIFY(exchange, scope, T, ".exch.b" bits, letter)                                                      \
  WARPLENS_MODIFY(add, scope, T, ".add.u" bits, letter)

// A fence that only acquires or only releases is PTX's from sm_90 on.
#if __CUDA_ARCH__ >= 900
#define WARPLENS_ONE_WAY(word) word
#else
#define WARPLENS_ONE_WAY(word) "acq_rel"
#endif

#define WARPLENS_SCOPED(name, scope)                                                                               \
  template <> struct Scoped<cuda::thread_scope_##name> {                                                           \
    WARPLENS_DEVICE void fence(Order order) {                                                                      \
      if (order == cuda::memory_order_seq_cst) WARPLENS_VOLATILE("fence.sc." scope ";" : : : "memory")             \
      else if (order == cuda::memory_order_acq_rel) WARPLENS_VOLATILE("fence.acq_rel." scope ";" : : : "memory")   \
      else if (releases(order)) WARPLENS_VOLATILE("fence." WARPLENS_ONE_WAY("release") "." scope ";" : : : "memory") \
      else if (acquires(order)) WARPLENS_VOLATILE("fence." WARPLENS_ONE_WAY("acquire") "." scope ";" : : : "memory") \
    }                                                                                                              \
    WARPLENS_OF_BITS(scope, unsigned, "32", "r")                                                                   \
    WARPLENS_OF_BITS(scope, unsigned long long, "64", "l")                                                         \
    WARPLENS_MODIFY(add, scope, float, ".add.f32", "f")                                                            \
    WARPLENS_MODIFY(add, scope, double, ".add.f64", "d")                                                           \
  };

WARPLENS_SCOPED(system, "sys")
WARPLENS_SCOPED(device, "gpu")
WARPLENS_SCOPED(block, "cta")
#undef WARPLENS_SCOPED
#undef WARPLENS_ONE_WAY
#undef WARPLENS_OF_BITS
#undef WARPLENS_MODIFY
#undef WARPLENS_ATOM
#elif defined(__CUDA_ARCH__)
// These chips have no orders, only fences.
#define WARPLENS_SCOPED(name, suffix)                                                                              \
  template <> struct Scoped<cuda::thread_scope_##name> {                                                           \
    WARPLENS_DEVICE void fence(Order order) { if (order != cuda::memory_order_relaxed) __threadfence##suffix(); }  \
    template <class T> WARPLENS_DEVICE T load(volatile T *address, Order order) { WARPLENS_FENCED(*address) }      \
    template <class T> WARPLENS_DEVICE T exchange(T *address, T value, Order order) { WARPLENS_FENCED(atomicExch##suffix(address, value)) } \
    template <class T> WARPLENS_DEVICE void store(T *address, T value, Order order) { exchange(address, value, order); } \
    template <class T> WARPLENS_DEVICE T add(T *address, T value, Order order) { WARPLENS_FENCED(atomicAdd##suffix(address, value)) } \
    template <class T> WARPLENS_DEVICE T swap_if(T *address, T expected, T value, Order order) {                   \
      WARPLENS_FENCED(atomicCAS##suffix(address, expected, value))                                                 \
    }                                                                                                              \
  };
#define WARPLENS_FENCED(operation)   \
  if (releases(order)) fence(order); \
  T old = operation;                 \
  if (acquires(order)) fence(order); \
  return old;

WARPLENS_SCOPED(system, _system)
WARPLENS_SCOPED(device, )
WARPLENS_SCOPED(block, _block)
#undef WARPLENS_FENCED
#undef WARPLENS_SCOPED
#else
// The host has one thread, so only this scope has anybody else in it.
template <> struct Scoped<cuda::thread_scope_system> {
  template <class T> WARPLENS_BOTH T load(T *address, Order) { return __atomic_load_n(address, __ATOMIC_SEQ_CST); }
  template <class T> WARPLENS_BOTH void store(T *address, T value, Order) { __atomic_store_n(address, value, __ATOMIC_SEQ_CST); }
  template <class T> WARPLENS_BOTH T add(T *address, T value, Order) { return __atomic_fetch_add(address, value, __ATOMIC_SEQ_CST); }
  template <class T> WARPLENS_BOTH T exchange(T *address, T value, Order) {
    return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST);
  }
  template <class T> WARPLENS_BOTH T swap_if(T *address, T old, T value, Order) {
    __atomic_compare_exchange_n(address, &old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return old;
  }
  WARPLENS_BOTH void fence(Order) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
};
#endif

// The operations of both classes. `Holder` has the number or a reference to it.
template <class T, cuda::thread_scope Scope, class Holder> class Atomic {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "Warplens has atomics of 4 and 8 bytes only");
  using Bits = typename Word<sizeof(T)>::Type;
  using Operations = Scoped<Scope>;
  static constexpr Order strongest = cuda::memory_order_seq_cst;

  WARPLENS_BOTH_MEMBER Bits *address() const { return (Bits *)&held; }
  WARPLENS_BOTH Bits bits(T value) { return __builtin_bit_cast(Bits, value); }
  WARPLENS_BOTH T number(Bits bits) { return __builtin_bit_cast(T, bits); }

protected:
  Holder held;

public:
  Atomic() = default;
  WARPLENS_BOTH_MEMBER constexpr Atomic(Holder held) : held(held) {}

  WARPLENS_BOTH_MEMBER T load(Order order = strongest) const { return number(Operations::load(address(), order)); }
  WARPLENS_BOTH_MEMBER void store(T value, Order order = strongest) const { Operations::store(address(), bits(value), order); }
  WARPLENS_BOTH_MEMBER T exchange(T value, Order order = strongest) const {
    return number(Operations::exchange(address(), bits(value), order));
  }
  // PTX has one order for both outcomes.
  WARPLENS_BOTH_MEMBER bool compare_exchange_strong(T &expected, T value, Order order = strongest,
                                                    Order on_failure = cuda::memory_order_relaxed) const {
    if (acquires(on_failure) & !acquires(order)) order = releases(order) ? cuda::memory_order_acq_rel : on_failure;
    Bits guess = bits(expected), found = Operations::swap_if(address(), guess, bits(value), order);
    if (found != guess) expected = number(found);
    return found == guess;
  }
  WARPLENS_BOTH_MEMBER bool compare_exchange_weak(T &expected, T value, Order order = strongest,
                                                  Order on_failure = cuda::memory_order_relaxed) const {
    return compare_exchange_strong(expected, value, order, on_failure);
  }
  WARPLENS_BOTH_MEMBER T fetch_add(T value, Order order = strongest) const requires Number<T> {
    if constexpr (Floating<T>) return Operations::add((T *)address(), value, order);
    else return number(Operations::add(address(), bits(value), order));
  }
  WARPLENS_BOTH_MEMBER T fetch_sub(T value, Order order = strongest) const {
    if constexpr (Floating<T>) return fetch_add(-value, order);
    else return fetch_add(-bits(value), order);
  }

#define WARPLENS_UPDATE(name, result)                                   \
  WARPLENS_BOTH_MEMBER T name(T value, Order order = strongest) const { \
    T old = load(cuda::memory_order_relaxed);                           \
    while (!compare_exchange_strong(old, result, order)) {}             \
    return old;                                                         \
  }
  WARPLENS_UPDATE(fetch_and, old & value)
  WARPLENS_UPDATE(fetch_or, old | value)
  WARPLENS_UPDATE(fetch_xor, old ^ value)
  WARPLENS_UPDATE(fetch_min, min(old, value))
  WARPLENS_UPDATE(fetch_max, max(old, value))
#undef WARPLENS_UPDATE

  WARPLENS_BOTH_MEMBER void wait(T old, Order order = strongest) const {
    while (bits(load(order)) == bits(old)) {}
  }
  // A waiting thread polls, so there is nobody to wake.
  WARPLENS_BOTH_MEMBER void notify_one() const {}
  WARPLENS_BOTH_MEMBER void notify_all() const {}

  WARPLENS_BOTH_MEMBER operator T() const { return load(); }
  WARPLENS_BOTH_MEMBER T operator+=(T value) const { return fetch_add(value) + value; }
  WARPLENS_BOTH_MEMBER T operator-=(T value) const { return fetch_sub(value) - value; }
  WARPLENS_BOTH_MEMBER T operator++() const { return fetch_add(1) + 1; }
  WARPLENS_BOTH_MEMBER T operator--() const { return fetch_sub(1) - 1; }
  WARPLENS_BOTH_MEMBER T operator++(int) const { return fetch_add(1); }
  WARPLENS_BOTH_MEMBER T operator--(int) const { return fetch_sub(1); }
};
}

namespace cuda {
template <class T, thread_scope Scope = thread_scope_system> struct atomic_ref : __warplens::Atomic<T, Scope, T &> {
  WARPLENS_BOTH_MEMBER explicit atomic_ref(T &number) : atomic_ref::Atomic(number) {}
  WARPLENS_BOTH_MEMBER T operator=(T value) const { return this->store(value), value; }
};

template <class T, thread_scope Scope = thread_scope_system> struct atomic : __warplens::Atomic<T, Scope, T> {
  atomic() = default;
  atomic(const atomic &) = delete;
  WARPLENS_BOTH_MEMBER constexpr atomic(T value) : atomic::Atomic(value) {}
  WARPLENS_BOTH_MEMBER T operator=(T value) { return this->store(value), value; }
};

WARPLENS_BOTH void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  if (scope == thread_scope_system) __warplens::Scoped<thread_scope_system>::fence(order);
  if (scope == thread_scope_device) __warplens::Scoped<thread_scope_device>::fence(order);
  if (scope == thread_scope_block) __warplens::Scoped<thread_scope_block>::fence(order);
}

namespace std {
using cuda::memory_order;
using enum cuda::memory_order;
}
}
