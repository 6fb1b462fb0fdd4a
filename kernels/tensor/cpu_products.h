// Applies a small matrix along one direction of a box of values, with the CPU's vectors.
#pragma once

#include "platform/vector.h"
#include "tensor/sums.h"

namespace kernel {

constexpr int lanes_within(int length) {
  int lanes = most_lanes;
  while (lanes > length) lanes /= 2;
  return lanes;
}

// Covers a run of values with whole vectors. The last may overlap the one before, and gives the
// same bits again; so no step may work in place.
template <int Length>
struct Cover {
  static constexpr int lanes = lanes_within(Length);
  static constexpr int vectors = (Length + lanes - 1) / lanes;
  using Vector = Simd<lanes>;
  static constexpr int start(int n) {
    return Length % lanes == 0 || n + 1 < vectors ? n * lanes : Length - lanes;
  }
};

// In each of `Slabs` slabs, the lines run across `Columns` rows of `Length` neighbouring values.
template <int Rows, int Columns, int Length, int Slabs, class Matrix>
SEMTUNE_INLINE void product_across(const Matrix& matrix, const real* from, real* to) {
  using Vector = typename Cover<Length>::Vector;
  SEMTUNE_ROLLED
  for (int n = 0; n < Slabs * Cover<Length>::vectors; ++n) {
    const int64 slab = n / Cover<Length>::vectors;
    const int start = Cover<Length>::start(n % Cover<Length>::vectors);
    Vector line[Columns];
    SEMTUNE_UNROLL
    for (int l = 0; l < Columns; ++l)
      line[l] = Vector::from(from + (slab * Columns + l) * Length + start);
    SEMTUNE_ROLLED
    for (int i = 0; i < Rows; ++i) {
      ordered_sum<Columns>([&](int l) { return matrix(i, l); }, [&](int l) { return line[l]; })
          .to(to + (slab * Rows + i) * Length + start);
    }
  }
}

// The lines are `Lines` runs of neighbouring values. The matrix is stored by columns.
template <int Rows, int Columns, int Lines>
SEMTUNE_INLINE void product_along(const real* matrix, const real* from, real* to) {
  using Vector = typename Cover<Rows>::Vector;
  SEMTUNE_ROLLED
  for (int64 line = 0; line < Lines; ++line) {
    SEMTUNE_UNROLL
    for (int n = 0; n < Cover<Rows>::vectors; ++n) {
      const int start = Cover<Rows>::start(n);
      ordered_sum<Columns>([&](int l) { return from[line * Columns + l]; },
                           [&](int l) { return Vector::from(matrix + l * Rows + start); })
          .to(to + line * Rows + start);
    }
  }
}

}  // namespace kernel
