// libc++ compiles `std::sort` for arrays of numbers.
#pragma once
#include_next <__algorithm/sort.h>

#ifndef __CUDA_ARCH__
namespace __warplens::library {
template <class Number> int order_of(const void *left, const void *right) {
  return (*(const Number *)left > *(const Number *)right) - (*(const Number *)left < *(const Number *)right);
}

// `letter` is the type's in a mangled name.
#define WARPLENS_SORT(Number, letter)                                                        \
  WARPLENS_DEFINE(void, sort_##letter, (Number * first, Number * last, void *),              \
                  "_ZNSt3__26__sortIRNS_6__lessI" #letter #letter "EEP" #letter "EEvT0_S5_T_") { \
    qsort(first, last - first, sizeof(Number), order_of<Number>);                            \
  }
WARPLENS_SORT(char, c)
WARPLENS_SORT(signed char, a)
WARPLENS_SORT(unsigned char, h)
WARPLENS_SORT(short, s)
WARPLENS_SORT(unsigned short, t)
WARPLENS_SORT(int, i)
WARPLENS_SORT(unsigned, j)
WARPLENS_SORT(long, l)
WARPLENS_SORT(unsigned long, m)
WARPLENS_SORT(long long, x)
WARPLENS_SORT(unsigned long long, y)
WARPLENS_SORT(float, f)
WARPLENS_SORT(double, d)
#undef WARPLENS_SORT
}
#endif
