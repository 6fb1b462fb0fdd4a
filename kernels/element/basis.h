// The derivative matrix, compiled in, and its product with a line of values.
#pragma once

#include "platform/pair.h"

namespace kernel {

constexpr int lx = SEMTUNE_LX;
constexpr int plane_points = lx * lx;
constexpr int element_points = lx * lx * lx;

SEMTUNE_TABLE real derivative_table[lx * lx] = {SEMTUNE_DERIVATIVE};
SEMTUNE_TABLE real weight_table[lx] = {SEMTUNE_WEIGHTS};
#if defined(SEMTUNE_NODES)
SEMTUNE_TABLE real node_table[lx] = {SEMTUNE_NODES};
#endif

template <bool Transposed>
SEMTUNE_INLINE real entry(const real* matrix, int i, int l) {
  return matrix[Transposed ? l + lx * i : i + lx * l];
}

template <bool Transposed>
SEMTUNE_INLINE real derivative(int i, int l) {
  return entry<Transposed>(derivative_table, i, l);
}

SEMTUNE_INLINE real multiply(real a, real b) { return a * b; }
SEMTUNE_INLINE real multiply_add(real a, real b, real c) { return fma(a, b, c); }

// Copies D to shared memory, for the families that index it by thread. A barrier must follow.
SEMTUNE_INLINE void stage_derivative(real* matrix, int row, int thread, int team) {
  for (int q = thread; q < plane_points; q += team) {
    matrix[q % lx + q / lx * row] = derivative_table[q];
  }
}

// Every family sums in this order, which is why they agree bit for bit: one chain in ascending l
// that starts with a plain product and skips no term.
template <int Terms, class Left, class Right>
SEMTUNE_INLINE auto ordered_sum(const Left& left, const Right& right) {
  auto sum = multiply(left(0), right(0));
  SEMTUNE_UNROLL
  for (int l = 1; l < Terms; ++l) sum = multiply_add(left(l), right(l), sum);
  return sum;
}

// The derivative at a point that is number i of a line whose values are `Stride` apart, with the
// matrix as staged.
template <bool Transposed, int Stride>
SEMTUNE_INLINE real derivative_at(const real* matrix, const real* point, int i) {
  const real* const line = point - i * Stride;
  return ordered_sum<lx>([&](int l) { return entry<Transposed>(matrix, i, l); },
                         [&](int l) { return line[l * Stride]; });
}

// This takes half the multiplications, for a matrix with D(i,l) = -D(n-1-i, n-1-l). It rounds
// differently.
template <bool Transposed, class Value, class Sink>
SEMTUNE_INLINE void differentiate_even_odd(const Value (&line)[lx], const Sink& sink) {
  constexpr int half = lx / 2;
  constexpr int last = lx - 1;
  Value even[lx - half];
  Value odd[half];
  SEMTUNE_UNROLL
  for (int l = 0; l < half; ++l) {
    even[l] = line[l] + line[last - l];
    odd[l] = line[l] - line[last - l];
  }
  if constexpr (lx % 2 == 1) even[half] = line[half];

  SEMTUNE_UNROLL
  for (int i = 0; i < lx - half; ++i) {
    const auto row = [&](int l) { return derivative<Transposed>(i, l); };
    const Value from_odd = ordered_sum<half>([&](int l) { return (row(l) - row(last - l)) / 2; },
                                             [&](int l) { return odd[l]; });
    if (i == half) {
      sink(i, from_odd);
    } else {
      const Value from_even = ordered_sum<lx - half>(
          [&](int l) { return (row(l) + row(last - l)) / 2; }, [&](int l) { return even[l]; });
      sink(i, from_odd + from_even);
      sink(last - i, from_odd - from_even);
    }
  }
}

// Gives `sink` each value of D, or its transpose, times the line, as soon as it is known.
template <bool Transposed, bool EvenOdd, class Value, class Sink>
SEMTUNE_INLINE void differentiate(const Value (&line)[lx], const Sink& sink) {
  if constexpr (EvenOdd) {
    differentiate_even_odd<Transposed>(line, sink);
  } else {
    SEMTUNE_UNROLL
    for (int i = 0; i < lx; ++i) {
      sink(i, ordered_sum<lx>([&](int l) { return derivative<Transposed>(i, l); },
                              [&](int l) { return line[l]; }));
    }
  }
}

}  // namespace kernel
