// The product of a small matrix with a line of values.
#pragma once

#include "platform/pair.h"

namespace kernel {

SEMTUNE_INLINE real multiply(real a, real b) { return a * b; }
SEMTUNE_INLINE real multiply_add(real a, real b, real c) { return fma(a, b, c); }

// Every family sums in this order, which is why they agree bit for bit: one chain in ascending l
// that starts with a plain product and skips no term.
template <int Terms, class Left, class Right>
SEMTUNE_INLINE auto ordered_sum(const Left& left, const Right& right) {
  auto sum = multiply(left(0), right(0));
  SEMTUNE_UNROLL
  for (int l = 1; l < Terms; ++l) sum = multiply_add(left(l), right(l), sum);
  return sum;
}

// Says what becomes of a matrix when the order of its rows and of its columns is reversed: an
// interpolation stays the same, and a derivative changes its sign.
enum class Symmetry : unsigned char { unused, same, negated };

// This takes half the multiplications, and rounds differently.
template <int Rows, Symmetry Reversed, int Columns, class Matrix, class Value, class Sink>
SEMTUNE_INLINE void even_odd_product(const Matrix& matrix, const Value (&line)[Columns],
                                     const Sink& sink) {
  constexpr int half = Columns / 2;
  constexpr int last = Columns - 1;
  Value even[Columns - half];
  Value odd[half];
  SEMTUNE_UNROLL
  for (int l = 0; l < half; ++l) {
    even[l] = line[l] + line[last - l];
    odd[l] = line[l] - line[last - l];
  }
  if constexpr (Columns % 2 == 1) even[half] = line[half];

  SEMTUNE_UNROLL
  for (int i = 0; i < Rows - Rows / 2; ++i) {
    const Value from_odd =
        ordered_sum<half>([&](int l) { return (matrix(i, l) - matrix(i, last - l)) / 2; },
                          [&](int l) { return odd[l]; });
    const Value from_even =
        ordered_sum<Columns - half>([&](int l) { return (matrix(i, l) + matrix(i, last - l)) / 2; },
                                    [&](int l) { return even[l]; });
    if (i == Rows / 2) {
      sink(i, Reversed == Symmetry::same ? from_even : from_odd);
    } else {
      sink(i, from_odd + from_even);
      sink(Rows - 1 - i, Reversed == Symmetry::same ? from_even - from_odd : from_odd - from_even);
    }
  }
}

// Gives `sink` each value of the product as soon as it is known.
template <int Rows, Symmetry Reversed, int Columns, class Matrix, class Value, class Sink>
SEMTUNE_INLINE void matrix_product(const Matrix& matrix, const Value (&line)[Columns],
                                   const Sink& sink) {
  if constexpr (Reversed != Symmetry::unused) {
    even_odd_product<Rows, Reversed>(matrix, line, sink);
  } else {
    SEMTUNE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      sink(i, ordered_sum<Columns>([&](int l) { return matrix(i, l); },
                                   [&](int l) { return line[l]; }));
    }
  }
}

}  // namespace kernel
