// The complex numbers of <cuComplex.h>, on both sides.
#pragma once

#include "device.h"

#define WARPLENS_COMPLEX(Complex, Pair, T, f)                                                                    \
  typedef Pair Complex;                                                                                          \
  WARPLENS_BOTH Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }                        \
  WARPLENS_BOTH T cuCreal##f(Complex a) { return a.x; }                                                          \
  WARPLENS_BOTH T cuCimag##f(Complex a) { return a.y; }                                                          \
  WARPLENS_BOTH T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                                            \
  WARPLENS_BOTH Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                                             \
  WARPLENS_BOTH Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                       \
  WARPLENS_BOTH Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                       \
  WARPLENS_BOTH Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  WARPLENS_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); }     \
  WARPLENS_BOTH Complex cuCdiv##f(Complex a, Complex b) { return __warplens::quotient(a, b); }

namespace __warplens {
// Both are scaled first, so that the squares do not overflow.
template <class Pair> WARPLENS_BOTH Pair quotient(Pair a, Pair b) {
  auto scale = fabs(b.x) + fabs(b.y);
  a = {a.x / scale, a.y / scale}, b = {b.x / scale, b.y / scale};
  auto square = b.x * b.x + b.y * b.y;
  return {(a.x * b.x + a.y * b.y) / square, (a.y * b.x - a.x * b.y) / square};
}
}

WARPLENS_COMPLEX(cuFloatComplex, float2, float, f)
WARPLENS_COMPLEX(cuDoubleComplex, double2, double, )
#undef WARPLENS_COMPLEX

typedef cuFloatComplex cuComplex;
WARPLENS_BOTH cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
WARPLENS_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
WARPLENS_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {float(a.x), float(a.y)}; }
