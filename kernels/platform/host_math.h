// The mathematical functions that an operator may call, for a host compiler.
#pragma once

#define SEMTUNE_UNARY(name)                                    \
  inline double name(double x) { return __builtin_##name(x); } \
  inline float name(float x) { return __builtin_##name##f(x); }
// Mixed arguments are taken as doubles, as by the standard library and the GPU compilers.
#define SEMTUNE_BINARY(name)       \
  template <class X, class Y>      \
  double name(X x, Y y) {          \
    return __builtin_##name(x, y); \
  }                                \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); }

// clang-format off
SEMTUNE_UNARY(fabs) SEMTUNE_UNARY(floor) SEMTUNE_UNARY(ceil)
SEMTUNE_UNARY(sqrt) SEMTUNE_UNARY(cbrt) SEMTUNE_UNARY(exp) SEMTUNE_UNARY(log)
SEMTUNE_UNARY(sin) SEMTUNE_UNARY(cos) SEMTUNE_UNARY(tan) SEMTUNE_UNARY(tanh)
SEMTUNE_UNARY(asin) SEMTUNE_UNARY(acos) SEMTUNE_UNARY(atan)
SEMTUNE_BINARY(fmin) SEMTUNE_BINARY(fmax) SEMTUNE_BINARY(pow)
SEMTUNE_BINARY(atan2) SEMTUNE_BINARY(copysign)

template <class A, class B, class C>
double fma(A a, B b, C c) { return __builtin_fma(a, b, c); }
inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
// clang-format on
