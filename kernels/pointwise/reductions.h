// The sums, minima and maxima among an operator's outputs. They are numbered apart from the others.
#pragma once

#include "common/arrays.h"

namespace kernel::reduction {

constexpr unsigned mask = with_role(Role::reduced);
constexpr int count = bits_in(mask);

// NVRTC has no constant for this.
SEMTUNE_INLINE double infinity() { return with_bits_of<double>(0x7ffULL << 52); }

constexpr bool is_one(int output) { return bit(mask, output); }
constexpr int number_of(int output) { return bits_in(mask & ((1U << output) - 1)); }

// Lists the output of each reduction, since NVRTC would run a search for it on the GPU.
template <int... N>
constexpr int output_among(Indices<N...> /*reductions*/, int n) {
  int output = 0;
  ((output = n == N ? Index<place_of_bit(mask, N)>::value : output), ...);
  return output;
}
constexpr int output_of(int n) { return output_among(Count<0, count>{}, n); }

constexpr bool is_sum(int n) { return bit(with_terms(Terms::sum), output_of(n)); }
// A minimum is kept as the maximum of the negated terms, so that only two cases remain.
constexpr bool is_negated(int n) { return bit(with_terms(Terms::min), output_of(n)); }
SEMTUNE_INLINE double identity(int n) { return is_sum(n) ? 0 : -infinity(); }
SEMTUNE_INLINE double signed_for(int n, double value) { return is_negated(n) ? -value : value; }

// Combines two partial results. Their order does not matter, and a NaN is passed on.
struct Combine {
  int n;

  SEMTUNE_INLINE double operator()(double a, double b) const {
    if (is_sum(n)) return a + b;
    if (a > b || (a == b && a != 0)) return a;
    return b > a ? b : a + b;
  }
};

// Holds the terms that the function gives at one point. A term that it leaves alone has no effect.
struct PointTerms {
  double of[at_least_one(count)];

  SEMTUNE_INLINE void clear() {
    SEMTUNE_UNROLL
    for (int n = 0; n < count; ++n) of[n] = signed_for(n, identity(n));
  }
};

// Holds a partial result of each reduction.
struct Partials {
  double of[at_least_one(count)];

  SEMTUNE_INLINE Partials() {
    SEMTUNE_UNROLL
    for (int n = 0; n < count; ++n) of[n] = identity(n);
  }

  SEMTUNE_INLINE void add(const PointTerms& terms) {
    SEMTUNE_UNROLL
    for (int n = 0; n < count; ++n) of[n] = Combine{n}(of[n], signed_for(n, terms.of[n]));
  }
};

SEMTUNE_INLINE void write_result(const Arguments& arguments, int n, double total) {
  *arguments.output(output_of(n)).as<double>() = signed_for(n, total);
}

}  // namespace kernel::reduction
