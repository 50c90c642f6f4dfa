// The mathematical functions, globally and in `std`, with or without <cmath>, which is too slow to include unasked.
//
// The device's are LLVM's intrinsics where those are exact, and libdevice's otherwise. The host's are the C library's.
// What is added here for the host's floats is a template, which gives way to the overloads of <cmath>.
#pragma once

#include "keywords.h"

namespace __warplens {
template <class T> concept Float = __is_same(T, float);
template <class T> concept Floating = __is_floating_point(T);
template <class T> concept Integer = __is_integral(T);
template <class T> concept Number = __is_arithmetic(T);
}

#define WARPLENS_IN_STD(name) \
  namespace std {             \
  using ::name;               \
  using ::name##f;            \
  }

// What each function of one or of two numbers has, beside the device's forms for `float` and `double`.
#define WARPLENS_OVERLOADS_1(name)                                                              \
  extern "C" double name(double) noexcept;                                                      \
  extern "C" float name##f(float) noexcept;                                                     \
  template <__warplens::Float T> static WARPLENS_INLINE T name(T x) { return name##f(x); }      \
  template <__warplens::Integer T> WARPLENS_DEVICE double name(T x) { return name(double(x)); } \
  WARPLENS_IN_STD(name)

#define WARPLENS_OVERLOADS_2(name)                                                                 \
  extern "C" double name(double, double) noexcept;                                                 \
  extern "C" float name##f(float, float) noexcept;                                                 \
  template <__warplens::Float T> static WARPLENS_INLINE T name(T x, T y) { return name##f(x, y); } \
  template <__warplens::Number T, __warplens::Number U> WARPLENS_DEVICE double name(T x, U y) {    \
    return name(double(x), double(y));                                                             \
  }                                                                                                \
  WARPLENS_IN_STD(name)

#define WARPLENS_EXACT_1(name)                                              \
  WARPLENS_DEVICE double name(double x) { return __builtin_##name(x); }     \
  WARPLENS_DEVICE float name(float x) { return __builtin_##name##f(x); }    \
  WARPLENS_DEVICE float name##f(float x) { return __builtin_##name##f(x); } \
  WARPLENS_OVERLOADS_1(name)

#define WARPLENS_EXACT_2(name)                                                          \
  WARPLENS_DEVICE double name(double x, double y) { return __builtin_##name(x, y); }    \
  WARPLENS_DEVICE float name(float x, float y) { return __builtin_##name##f(x, y); }    \
  WARPLENS_DEVICE float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  WARPLENS_OVERLOADS_2(name)

// A function that C lacks, so that only the device has it.
#define WARPLENS_DEVICE_1(name)                             \
  __device__ double name(double) WARPLENS_LIBDEVICE(name);  \
  __device__ float name(float) WARPLENS_LIBDEVICE(name##f); \
  __device__ float name##f(float) WARPLENS_LIBDEVICE(name##f);

#define WARPLENS_DEVICE_2(name)                                    \
  __device__ double name(double, double) WARPLENS_LIBDEVICE(name); \
  __device__ float name(float, float) WARPLENS_LIBDEVICE(name##f); \
  __device__ float name##f(float, float) WARPLENS_LIBDEVICE(name##f);

#define WARPLENS_LIBRARY_1(name) WARPLENS_DEVICE_1(name) WARPLENS_OVERLOADS_1(name)
#define WARPLENS_LIBRARY_2(name) WARPLENS_DEVICE_2(name) WARPLENS_OVERLOADS_2(name)

WARPLENS_EXACT_1(ceil)
WARPLENS_EXACT_1(fabs)
WARPLENS_EXACT_1(floor)
WARPLENS_EXACT_1(nearbyint)
WARPLENS_EXACT_1(rint)
WARPLENS_EXACT_1(round)
WARPLENS_EXACT_1(sqrt)
WARPLENS_EXACT_1(trunc)
WARPLENS_EXACT_2(copysign)
WARPLENS_EXACT_2(fmax)
WARPLENS_EXACT_2(fmin)

WARPLENS_LIBRARY_1(acos)
WARPLENS_LIBRARY_1(acosh)
WARPLENS_LIBRARY_1(asin)
WARPLENS_LIBRARY_1(asinh)
WARPLENS_LIBRARY_1(atan)
WARPLENS_LIBRARY_1(atanh)
WARPLENS_LIBRARY_1(cbrt)
WARPLENS_LIBRARY_1(cos)
WARPLENS_LIBRARY_1(cosh)
WARPLENS_LIBRARY_1(erf)
WARPLENS_LIBRARY_1(erfc)
WARPLENS_LIBRARY_1(exp)
WARPLENS_LIBRARY_1(exp2)
WARPLENS_LIBRARY_1(expm1)
WARPLENS_LIBRARY_1(lgamma)
WARPLENS_LIBRARY_1(log)
WARPLENS_LIBRARY_1(log10)
WARPLENS_LIBRARY_1(log1p)
WARPLENS_LIBRARY_1(log2)
WARPLENS_LIBRARY_1(logb)
WARPLENS_LIBRARY_1(sin)
WARPLENS_LIBRARY_1(sinh)
WARPLENS_LIBRARY_1(tan)
WARPLENS_LIBRARY_1(tanh)
WARPLENS_LIBRARY_1(tgamma)
WARPLENS_LIBRARY_2(atan2)
WARPLENS_LIBRARY_2(fdim)
WARPLENS_LIBRARY_2(fmod)
WARPLENS_LIBRARY_2(hypot)
WARPLENS_LIBRARY_2(nextafter)
WARPLENS_LIBRARY_2(pow)
WARPLENS_LIBRARY_2(remainder)

WARPLENS_DEVICE_1(cospi)
WARPLENS_DEVICE_1(erfcinv)
WARPLENS_DEVICE_1(erfcx)
WARPLENS_DEVICE_1(erfinv)
WARPLENS_DEVICE_1(exp10)
WARPLENS_DEVICE_1(normcdf)
WARPLENS_DEVICE_1(normcdfinv)
WARPLENS_DEVICE_1(rcbrt)
WARPLENS_DEVICE_1(rsqrt)
WARPLENS_DEVICE_1(sinpi)
WARPLENS_DEVICE_2(rhypot)

// nvcc gives the host some of CUDA's own too. The simulator knows them by these names.
#define WARPLENS_ON_HOST(name)               \
  double name(double) __asm__(#name);        \
  float name(float) __asm__(#name "f");      \
  float name##f(float) __asm__(#name "f");
WARPLENS_ON_HOST(erfcinv)
WARPLENS_ON_HOST(erfcx)
WARPLENS_ON_HOST(erfinv)
WARPLENS_ON_HOST(normcdf)
WARPLENS_ON_HOST(normcdfinv)
WARPLENS_ON_HOST(rcbrt)
static WARPLENS_INLINE double rsqrt(double x) { return 1 / sqrt(x); }
static WARPLENS_INLINE float rsqrt(float x) { return 1 / sqrtf(x); }
static WARPLENS_INLINE float rsqrtf(float x) { return 1 / sqrtf(x); }

#define WARPLENS_TO_INTEGER(Result, name, libdevice)                 \
  __device__ Result name(double) WARPLENS_LIBDEVICE(libdevice);      \
  __device__ Result name(float) WARPLENS_LIBDEVICE(libdevice##f);    \
  __device__ Result name##f(float) WARPLENS_LIBDEVICE(libdevice##f); \
  extern "C" Result name(double) noexcept;                           \
  extern "C" Result name##f(float) noexcept;                         \
  WARPLENS_IN_STD(name)

WARPLENS_TO_INTEGER(int, ilogb, ilogb)
WARPLENS_TO_INTEGER(long, lrint, llrint)
WARPLENS_TO_INTEGER(long, lround, llround)
WARPLENS_TO_INTEGER(long long, llrint, llrint)
WARPLENS_TO_INTEGER(long long, llround, llround)

#define WARPLENS_SCALE(name)                                                                              \
  __device__ double name(double, int) WARPLENS_LIBDEVICE(name);                                           \
  __device__ float name(float, int) WARPLENS_LIBDEVICE(name##f);                                          \
  __device__ float name##f(float, int) WARPLENS_LIBDEVICE(name##f);                                       \
  template <__warplens::Integer T> WARPLENS_DEVICE double name(T x, int n) { return name(double(x), n); } \
  extern "C" double name(double, int) noexcept;                                                           \
  extern "C" float name##f(float, int) noexcept;                                                          \
  WARPLENS_IN_STD(name)

WARPLENS_SCALE(ldexp)
WARPLENS_SCALE(scalbn)

#define WARPLENS_TEST(name)                                                                               \
  WARPLENS_DEVICE bool name(float x) { return __builtin_##name(x); }                                      \
  WARPLENS_DEVICE bool name(double x) { return __builtin_##name(x); }                                     \
  template <__warplens::Floating T> static WARPLENS_INLINE bool name(T x) { return __builtin_##name(x); } \
  namespace std {                                                                                         \
  using ::name;                                                                                           \
  }

WARPLENS_TEST(isfinite)
WARPLENS_TEST(isinf)
WARPLENS_TEST(isnan)
WARPLENS_TEST(signbit)

// The functions with three numbers or two results, for one type and one spelling.
#define WARPLENS_OTHERS(T, suffix, builtin_suffix)                                                         \
  WARPLENS_DEVICE T fma##suffix(T x, T y, T z) { return __builtin_fma##builtin_suffix(x, y, z); }          \
  WARPLENS_DEVICE void sincos##suffix(T x, T *sine, T *cosine) { *sine = sin(x), *cosine = cos(x); }       \
  WARPLENS_DEVICE void sincospi##suffix(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); } \
  WARPLENS_DEVICE T modf##suffix(T x, T *whole) {                                                          \
    *whole = trunc(x);                                                                                     \
    return copysign(isinf(x) ? T(0) : x - *whole, x);                                                      \
  }                                                                                                        \
  WARPLENS_DEVICE T frexp##suffix(T x, int *exponent) {                                                    \
    *exponent = (ilogb(x) + 1u) * (isfinite(x) & (x != 0));                                                \
    return ldexp(x, -*exponent);                                                                           \
  }

WARPLENS_OTHERS(double, , )
WARPLENS_OTHERS(float, , f)
WARPLENS_OTHERS(float, f, f)

template <__warplens::Number X, __warplens::Number Y, __warplens::Number Z> WARPLENS_DEVICE double fma(X x, Y y, Z z) {
  return __builtin_fma(x, y, z);
}

extern "C" {
double fma(double, double, double) noexcept;
float fmaf(float, float, float) noexcept;
double modf(double, double *) noexcept;
float modff(float, float *) noexcept;
double frexp(double, int *) noexcept;
float frexpf(float, int *) noexcept;
}
WARPLENS_IN_STD(fma)
WARPLENS_IN_STD(modf)
WARPLENS_IN_STD(frexp)

WARPLENS_DEVICE double nan(const char *) { return __builtin_nan(""); }
WARPLENS_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
WARPLENS_DEVICE float fdividef(float x, float y) { return x / y; }

// The lengths of vectors, and their reciprocals.
#define WARPLENS_NORMS(T, f)                                                                                          \
  WARPLENS_DEVICE T norm3d##f(T x, T y, T z) { return hypot(hypot(double(x), double(y)), double(z)); }                \
  WARPLENS_DEVICE T rnorm3d##f(T x, T y, T z) { return rhypot(hypot(double(x), double(y)), double(z)); }              \
  WARPLENS_DEVICE T norm4d##f(T x, T y, T z, T w) { return hypot(hypot(double(x), double(y)), hypot(double(z), double(w))); } \
  WARPLENS_DEVICE T rnorm4d##f(T x, T y, T z, T w) { return rhypot(hypot(double(x), double(y)), hypot(double(z), double(w))); }
WARPLENS_NORMS(float, f)
WARPLENS_NORMS(double, )

// The host's `abs` comes with <stdlib.h>, for floats too.
WARPLENS_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
WARPLENS_DEVICE long abs(long x) { return __builtin_elementwise_abs(x); }
WARPLENS_DEVICE long long abs(long long x) { return __builtin_elementwise_abs(x); }
WARPLENS_DEVICE float abs(float x) { return __builtin_fabsf(x); }
WARPLENS_DEVICE double abs(double x) { return __builtin_fabs(x); }
WARPLENS_DEVICE long labs(long x) { return __builtin_elementwise_abs(x); }
WARPLENS_DEVICE long long llabs(long long x) { return __builtin_elementwise_abs(x); }
namespace std {
using ::abs;
}

#define WARPLENS_EXTREME(name, Result, A, B) \
  WARPLENS_BOTH Result name(A a, B b) { return __builtin_elementwise_##name((Result)a, (Result)b); }

// Where the types differ, the result has the second: the unsigned one, or `double`.
#define WARPLENS_EXTREMES(name, A, B) \
  WARPLENS_EXTREME(name, A, A, A)     \
  WARPLENS_EXTREME(name, B, B, B)     \
  WARPLENS_EXTREME(name, B, A, B)     \
  WARPLENS_EXTREME(name, B, B, A)

#define WARPLENS_MIN_OR_MAX(name)                                                   \
  WARPLENS_EXTREMES(name, int, unsigned)                                            \
  WARPLENS_EXTREMES(name, long, unsigned long)                                      \
  WARPLENS_EXTREMES(name, long long, unsigned long long)                            \
  WARPLENS_EXTREMES(name, float, double)                                            \
  WARPLENS_BOTH unsigned u##name(unsigned a, unsigned b) { return name(a, b); }     \
  WARPLENS_BOTH long long ll##name(long long a, long long b) { return name(a, b); } \
  WARPLENS_BOTH unsigned long long ull##name(unsigned long long a, unsigned long long b) { return name(a, b); }

WARPLENS_MIN_OR_MAX(min)
WARPLENS_MIN_OR_MAX(max)

// The fast, less exact forms.
__device__ float __cosf(float) WARPLENS_LIBDEVICE(fast_cosf);
__device__ float __exp10f(float) WARPLENS_LIBDEVICE(fast_exp10f);
__device__ float __expf(float) WARPLENS_LIBDEVICE(fast_expf);
__device__ float __fdividef(float, float) WARPLENS_LIBDEVICE(fast_fdividef);
__device__ float __log10f(float) WARPLENS_LIBDEVICE(fast_log10f);
__device__ float __log2f(float) WARPLENS_LIBDEVICE(fast_log2f);
__device__ float __logf(float) WARPLENS_LIBDEVICE(fast_logf);
__device__ float __powf(float, float) WARPLENS_LIBDEVICE(fast_powf);
__device__ float __saturatef(float) WARPLENS_LIBDEVICE(saturatef);
__device__ float __sinf(float) WARPLENS_LIBDEVICE(fast_sinf);
__device__ float __tanf(float) WARPLENS_LIBDEVICE(fast_tanf);
__device__ float __tanhf(float) WARPLENS_LIBDEVICE(fast_tanhf);
WARPLENS_DEVICE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }

// <math.h> defines these again, which is no fault in a system header.
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
