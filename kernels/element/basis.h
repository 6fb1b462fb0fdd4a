// The derivative and the interpolation, compiled in, and their products with a line of values.
#pragma once

#include "element/sums.h"

namespace kernel {

// The operator is evaluated at lx points per direction. With two sizes, those are the option lxd.
constexpr int lx = SEMTUNE_LX;
constexpr int plane_points = lx * lx;
constexpr int element_points = lx * lx * lx;

// Fields and results are stored at the nodes. With one size, those are the same points.
constexpr bool two_sizes = SEMTUNE_TWO_SIZES;
constexpr int node_lx = SEMTUNE_NODE_LX;
constexpr int element_nodes = node_lx * node_lx * node_lx;

SEMTUNE_TABLE real derivative_table[lx * lx] = {SEMTUNE_DERIVATIVE};
SEMTUNE_TABLE real interpolation_table[lx * node_lx] = {SEMTUNE_INTERPOLATION};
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

// Copies D to shared memory, for the families that index it by thread. A barrier must follow.
SEMTUNE_INLINE void stage_derivative(real* matrix, int row, int thread, int team) {
  for (int q = thread; q < plane_points; q += team) {
    matrix[q % lx + q / lx * row] = derivative_table[q];
  }
}

// The derivative at a point that is number i of a line whose values are `Stride` apart, with the
// matrix as staged.
template <bool Transposed, int Stride>
SEMTUNE_INLINE real derivative_at(const real* matrix, const real* point, int i) {
  const real* const line = point - i * Stride;
  return ordered_sum<lx>([&](int l) { return entry<Transposed>(matrix, i, l); },
                         [&](int l) { return line[l * Stride]; });
}

// Gives `sink` each value of D, or its transpose, times the line.
template <bool Transposed, bool EvenOdd, class Value, class Sink>
SEMTUNE_INLINE void differentiate(const Value (&line)[lx], const Sink& sink) {
  matrix_product<lx, EvenOdd ? Symmetry::SEMTUNE_DERIVATIVE_SYMMETRY : Symmetry::unused>(
      [](int i, int l) { return derivative<Transposed>(i, l); }, line, sink);
}

// Gives `sink` the values at the lx points, from those at the nodes.
template <bool EvenOdd, class Sink>
SEMTUNE_INLINE void interpolate_line(const real (&line)[node_lx], const Sink& sink) {
  matrix_product<lx, EvenOdd ? Symmetry::same : Symmetry::unused>(
      [](int q, int l) { return interpolation_table[q + lx * l]; }, line, sink);
}

// The transpose of that.
template <bool EvenOdd, class Sink>
SEMTUNE_INLINE void restrict_line(const real (&line)[lx], const Sink& sink) {
  matrix_product<node_lx, EvenOdd ? Symmetry::same : Symmetry::unused>(
      [](int l, int q) { return interpolation_table[q + lx * l]; }, line, sink);
}

}  // namespace kernel
