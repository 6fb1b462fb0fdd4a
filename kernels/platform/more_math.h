// What a user's function may take from the standard headers, beyond platform/math.h.
#pragma once

#include "platform/bits.h"

// Only the check of the declaration looks at the condition.
#if !defined(SEMTUNE_PROVE)
#define SEMTUNE_PROVE(condition, message) void()
#endif

namespace kernel {

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): the names are standard.
// The second parameter of these is no number of the same type.
#define SEMTUNE_WITH_SECOND(name, ForDouble, ForFloat)                                        \
  SEMTUNE_INLINE double name(double x, ForDouble y) { return SEMTUNE_IN_DOUBLE(name)(x, y); } \
  SEMTUNE_INLINE float name(float x, ForFloat y) { return SEMTUNE_IN_FLOAT(name)(x, y); }
#define SEMTUNE_TO_INTEGER(name, Integer) \
  SEMTUNE_INLINE Integer name(double x) { return SEMTUNE_IN_DOUBLE(name)(x); }

// clang-format off
SEMTUNE_UNARY(acosh) SEMTUNE_UNARY(asinh) SEMTUNE_UNARY(atanh) SEMTUNE_UNARY(sinh)
SEMTUNE_UNARY(cosh) SEMTUNE_UNARY(exp2) SEMTUNE_UNARY(expm1) SEMTUNE_UNARY(log10)
SEMTUNE_UNARY(log1p) SEMTUNE_UNARY(log2) SEMTUNE_UNARY(logb) SEMTUNE_UNARY(erf)
SEMTUNE_UNARY(erfc) SEMTUNE_UNARY(tgamma) SEMTUNE_UNARY(lgamma) SEMTUNE_UNARY(trunc)
SEMTUNE_UNARY(round) SEMTUNE_UNARY(rint) SEMTUNE_UNARY(nearbyint) SEMTUNE_BINARY(fmod)
SEMTUNE_BINARY(remainder) SEMTUNE_BINARY(hypot) SEMTUNE_BINARY(fdim) SEMTUNE_BINARY(nextafter)
SEMTUNE_WITH_SECOND(ldexp, int, int) SEMTUNE_WITH_SECOND(scalbn, int, int)
SEMTUNE_WITH_SECOND(frexp, int*, int*) SEMTUNE_WITH_SECOND(modf, double*, float*)
SEMTUNE_TO_INTEGER(ilogb, int) SEMTUNE_TO_INTEGER(lround, long) SEMTUNE_TO_INTEGER(lrint, long)
SEMTUNE_TO_INTEGER(llround, int64) SEMTUNE_TO_INTEGER(llrint, int64)

SEMTUNE_INLINE bool signbit(double x) { return with_bits_of<int64>(x) < 0; }
SEMTUNE_INLINE bool isfinite(double x) { return fabs(x) <= 0x1.fffffffffffffp1023; }
SEMTUNE_INLINE bool isinf(double x) { return fabs(x) > 0x1.fffffffffffffp1023; }
SEMTUNE_INLINE bool isnan(double x) { return !isfinite(x) && !isinf(x); }
// clang-format on

template <class T>
SEMTUNE_INLINE T abs(T x) {
  return x <= 0 ? 0 - x : x;
}
template <class A, class B>
SEMTUNE_INLINE auto min(A a, B b) {
  return b < a ? b : a;
}
template <class A, class B>
SEMTUNE_INLINE auto max(A a, B b) {
  return a < b ? b : a;
}

using size_t = decltype(sizeof(0));
using ptrdiff_t = long;
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;

// These are no macros, so that a source may define its own.
#if !defined(M_PI)
constexpr double M_PI = 3.14159265358979323846, M_PI_2 = M_PI / 2, M_PI_4 = M_PI / 4;
constexpr double M_1_PI = 0.31830988618379067154, M_2_PI = 2 * M_1_PI;
constexpr double M_2_SQRTPI = 1.12837916709551257390, M_E = 2.7182818284590452354;
constexpr double M_LN2 = 0.69314718055994530942, M_LN10 = 2.30258509299404568402;
constexpr double M_LOG2E = 1.4426950408889634074, M_LOG10E = 0.43429448190325182765;
constexpr double M_SQRT2 = 1.41421356237309504880, M_SQRT1_2 = M_SQRT2 / 2;
#endif
#if !defined(DBL_EPSILON)
constexpr double DBL_EPSILON = 0x1p-52, DBL_MIN = 0x1p-1022, DBL_MAX = 0x1.fffffffffffffp1023;
constexpr float FLT_EPSILON = 0x1p-23F, FLT_MIN = 0x1p-126F, FLT_MAX = 0x1.fffffep127F;
#endif
#if !defined(INFINITY)
#define INFINITY (kernel::with_bits_of<float>(0x7f800000U))
#define HUGE_VAL (static_cast<double>(INFINITY))
#define NAN (kernel::with_bits_of<float>(0x7fc00000U))
#endif

// A source finds this ahead of the real one, which hipRTC and NVRTC do not have.
namespace std {
// clang-format off
using kernel::fabs, kernel::floor, kernel::ceil, kernel::sqrt, kernel::cbrt, kernel::exp,
    kernel::log, kernel::sin, kernel::cos, kernel::tan, kernel::tanh, kernel::asin, kernel::acos,
    kernel::atan, kernel::fmin, kernel::fmax, kernel::pow, kernel::atan2, kernel::copysign,
    kernel::fma, kernel::acosh, kernel::asinh, kernel::atanh, kernel::sinh, kernel::cosh,
    kernel::exp2, kernel::expm1, kernel::log10, kernel::log1p, kernel::log2, kernel::logb,
    kernel::erf, kernel::erfc, kernel::tgamma, kernel::lgamma, kernel::trunc, kernel::round,
    kernel::rint, kernel::nearbyint, kernel::fmod, kernel::remainder, kernel::hypot, kernel::fdim,
    kernel::nextafter, kernel::ldexp, kernel::scalbn, kernel::frexp, kernel::modf, kernel::ilogb,
    kernel::lround, kernel::llround, kernel::lrint, kernel::llrint, kernel::isnan, kernel::isinf,
    kernel::isfinite, kernel::signbit, kernel::abs, kernel::min, kernel::max, kernel::size_t,
    kernel::ptrdiff_t, kernel::int8_t, kernel::int16_t, kernel::int32_t, kernel::int64_t,
    kernel::uint8_t, kernel::uint16_t, kernel::uint32_t, kernel::uint64_t;
// clang-format on
}  // namespace std
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

}  // namespace kernel
