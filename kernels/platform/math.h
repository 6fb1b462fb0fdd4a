// The mathematical functions that an operator may call. The compilers disagree on mixed arguments,
// so here all but a call on floats alone is in double, as in the standard library.
#pragma once

#if defined(SEMTUNE_CPU)
#define SEMTUNE_IN_DOUBLE(name) __builtin_##name
#define SEMTUNE_IN_FLOAT(name) __builtin_##name##f
#else
#define SEMTUNE_IN_DOUBLE(name) ::name
#define SEMTUNE_IN_FLOAT(name) ::name##f
#endif

#define SEMTUNE_FUNCTION(name, ...)                            \
  template <class... X>                                        \
  SEMTUNE_INLINE double name(X... x) {                         \
    return SEMTUNE_IN_DOUBLE(name)(static_cast<double>(x)...); \
  }                                                            \
  SEMTUNE_INLINE float name(__VA_ARGS__)
#define SEMTUNE_UNARY(name) \
  SEMTUNE_FUNCTION(name, float x) { return SEMTUNE_IN_FLOAT(name)(x); }
#define SEMTUNE_BINARY(name) \
  SEMTUNE_FUNCTION(name, float x, float y) { return SEMTUNE_IN_FLOAT(name)(x, y); }

// clang-format off
SEMTUNE_UNARY(fabs) SEMTUNE_UNARY(floor) SEMTUNE_UNARY(ceil)
SEMTUNE_UNARY(sqrt) SEMTUNE_UNARY(cbrt) SEMTUNE_UNARY(exp) SEMTUNE_UNARY(log)
SEMTUNE_UNARY(sin) SEMTUNE_UNARY(cos) SEMTUNE_UNARY(tan) SEMTUNE_UNARY(tanh)
SEMTUNE_UNARY(asin) SEMTUNE_UNARY(acos) SEMTUNE_UNARY(atan)
SEMTUNE_BINARY(fmin) SEMTUNE_BINARY(fmax) SEMTUNE_BINARY(pow)
SEMTUNE_BINARY(atan2) SEMTUNE_BINARY(copysign)
SEMTUNE_FUNCTION(fma, float a, float b, float c) { return SEMTUNE_IN_FLOAT(fma)(a, b, c); }
// clang-format on
