// The page's Clang has libc++, where the command line's has libstdc++. This folder holds what libc++ leaves to its
// compiled library. Here are the parts that need none of its types. The other files each follow libc++'s of their name.
#pragma once

#ifndef __CUDA_ARCH__
// WASI's is a variable of its compiled library.
#undef errno
#define errno __warplens::library::error_number

namespace __warplens::library {
WARPLENS_DEFINE(bool, sync_streams, (bool), "_ZNSt3__28ios_base15sync_with_stdioEb") { return true; }
WARPLENS_DEFINE(long long, steady_nanoseconds, (), "_ZNSt3__26chrono12steady_clock3nowEv") { return now(); }
WARPLENS_DEFINE(long long, system_microseconds, (), "_ZNSt3__26chrono12system_clock3nowEv") { return now() / 1000; }

// For the unordered containers. The hash is FNV-1a.
WARPLENS_DEFINE(size_t, hash_bytes, (const Byte *bytes, size_t count), "_ZNSt3__213__hash_memoryEPKvm") {
  size_t hash = 0xcbf29ce484222325;
  for (size_t at = 0; at < count; at++) hash = (hash ^ bytes[at]) * 0x100000001b3;
  return hash;
}
WARPLENS_DEFINE(size_t, next_prime, (size_t least), "_ZNSt3__212__next_primeEm") {
  size_t candidate = least == 1 ? 2 : least;
  for (size_t divisor = 2; divisor * divisor <= candidate; divisor++)
    if (candidate % divisor == 0) candidate++, divisor = 1;
  return candidate;
}
}
#endif
