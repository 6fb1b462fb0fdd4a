// Keeps high powers of a size from leaving the range of the precision, where the result itself
// fits.
#include "element/operators/metrics.h"

// Holds a power of two near a size, and its inverse. Multiplying by either changes no digit.
struct Scale {
  real up = 1;
  real down = 1;

  static Scale near(real size) {
    constexpr bool is_double = sizeof(real) == 8;
    using Bits = typename Choice<is_double, uint64, unsigned>::Type;
    constexpr Bits step = Bits{1} << (is_double ? 52 : 23);
    constexpr Bits one = (is_double ? 1023 : 127) * step;
    // Both have to be normal numbers.
    Bits power = with_bits_of<Bits>(size) & (2 * one + step);
    power = power < step ? step : power;
    power = power > 2 * one - step ? 2 * one - step : power;
    return {with_bits_of<real>(power), with_bits_of<real>(2 * one - power)};
  }

  // This is for kernels that run in each iteration. Double precision has room for any real mesh.
  static Scale in_f32(real size) { return sizeof(real) == 4 ? near(size) : Scale{}; }
};

inline real size_of(const Triple& a) { return fabs(a.x) + fabs(a.y) + fabs(a.z); }
inline Triple times(real factor, const Triple& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}
