#pragma once

#include <bit>

namespace semtune::core {

// IEEE quadruple precision, which the compiler's own library carries out alike on every host.
#if __LDBL_MANT_DIG__ == 113
using Quadruple = long double;
#else
using Quadruple = __float128;
#endif

// Holds a number with a 64-bit significand, alike on every host. With Quadruple alone, ten bases
// would change in a last bit, and so would every result at lxd 6, 8, 11 and 15.
class Extended {
 public:
  template <class Number>
  Extended(Number number) : value_(rounded(static_cast<Quadruple>(number))) {}

  [[nodiscard]] Quadruple exactly() const { return value_; }
  explicit operator double() const { return static_cast<double>(value_); }

  Extended operator-() const { return -value_; }
  friend Extended operator+(const Extended& a, const Extended& b) { return a.value_ + b.value_; }
  friend Extended operator-(const Extended& a, const Extended& b) { return a.value_ - b.value_; }
  friend Extended operator*(const Extended& a, const Extended& b) { return a.value_ * b.value_; }
  friend Extended operator/(const Extended& a, const Extended& b) { return a.value_ / b.value_; }

 private:
  // Rounds to nearest, and a tie to even.
  static Quadruple rounded(Quadruple value) {
    constexpr unsigned dropped = 113 - 64;
    const auto bits = std::bit_cast<__uint128_t>(value);
    const __uint128_t under_half = (__uint128_t{1} << (dropped - 1)) - 1;
    const __uint128_t odd = (bits >> dropped) & 1U;
    return std::bit_cast<Quadruple>((bits + under_half + odd) >> dropped << dropped);
  }

  Quadruple value_;
};

}  // namespace semtune::core
