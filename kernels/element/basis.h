// The derivative and the interpolation, compiled in, and their products with a line of values.
#pragma once

#include "tensor/sizes.h"
#include "tensor/sums.h"

namespace kernel {

constexpr bool two_sizes = SEMTUNE_TWO_SIZES;

SEMTUNE_TABLE real derivative_table[points_1d * points_1d] = {SEMTUNE_DERIVATIVE};
// The matrices of arrays with a size of their own follow that of the operator's nodes.
SEMTUNE_TABLE real interpolation_table[points_1d * (nodes_1d + SEMTUNE_OTHER_NODES)] = {
    SEMTUNE_INTERPOLATION};
SEMTUNE_TABLE real weight_table[points_1d] = {SEMTUNE_WEIGHTS};
#if defined(SEMTUNE_NODES)
SEMTUNE_TABLE real node_table[points_1d] = {SEMTUNE_NODES};
#endif

template <bool Transposed>
SEMTUNE_INLINE real entry(const real* matrix, int i, int l) {
  return matrix[Transposed ? l + points_1d * i : i + points_1d * l];
}

template <bool Transposed>
SEMTUNE_INLINE real derivative(int i, int l) {
  return entry<Transposed>(derivative_table, i, l);
}

// Copies D to shared memory, for the families that index it by thread. A barrier must follow.
SEMTUNE_INLINE void stage_derivative(real* matrix, int row, int thread, int team) {
  for (int q = thread; q < plane_points; q += team) {
    matrix[q % points_1d + q / points_1d * row] = derivative_table[q];
  }
}

// The derivative at a point that is number i of a line whose values are `Stride` apart, with the
// matrix as staged.
template <bool Transposed, int Stride>
SEMTUNE_INLINE real derivative_at(const real* matrix, const real* point, int i) {
  const real* const line = point - i * Stride;
  return ordered_sum<points_1d>([&](int l) { return entry<Transposed>(matrix, i, l); },
                                [&](int l) { return line[l * Stride]; });
}

// Gives `sink` each value of D, or its transpose, times the line.
template <bool Transposed, bool EvenOdd, class Value, class Sink>
SEMTUNE_INLINE void differentiate(const Value (&line)[points_1d], const Sink& sink) {
  matrix_product<points_1d, EvenOdd ? Symmetry::SEMTUNE_DERIVATIVE_SYMMETRY : Symmetry::unused>(
      [](int i, int l) { return derivative<Transposed>(i, l); }, line, sink);
}

// Gives `sink` the values at the points, from those at the nodes.
template <bool EvenOdd, class Sink>
SEMTUNE_INLINE void interpolate_line(const real (&line)[nodes_1d], const Sink& sink) {
  matrix_product<points_1d, EvenOdd ? Symmetry::same : Symmetry::unused>(
      [](int q, int l) { return interpolation_table[q + points_1d * l]; }, line, sink);
}

// The transpose of that.
template <bool EvenOdd, class Sink>
SEMTUNE_INLINE void restrict_line(const real (&line)[points_1d], const Sink& sink) {
  matrix_product<nodes_1d, EvenOdd ? Symmetry::same : Symmetry::unused>(
      [](int l, int q) { return interpolation_table[q + points_1d * l]; }, line, sink);
}

}  // namespace kernel
