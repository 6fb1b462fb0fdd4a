// Moves whole rows to and from shared memory.
#pragma once

#include "tensor/sizes.h"
#include "with_host/row_layout.h"

namespace kernel {

constexpr RowLayout row_layout{nodes_1d, points_1d, sizeof(real)};
constexpr bool moves_pairs = row_layout.moves_pairs;
constexpr int padded_plane = row_layout.padded_plane;

constexpr int row_start(int j) {
  constexpr RowLayout layout{nodes_1d, points_1d, sizeof(real)};
  return layout.start(j);
}

// Holds two neighbouring values of a row.
struct alignas(2 * sizeof(real)) Neighbours {
  real value[2];
};

// The compiler loads a pair only once for its two values.
SEMTUNE_INLINE real value_in_row(const real* row, int i) {
  if constexpr (!moves_pairs) return row[i];
  const Neighbours pair = reinterpret_cast<const Neighbours*>(row)[i / 2];
  return pair.value[i % 2];
}

template <int Length>
SEMTUNE_INLINE void read_row(const real* row, real (&line)[Length]) {
  SEMTUNE_UNROLL
  for (int i = 0; i < Length; ++i) line[i] = value_in_row(row, i);
}

template <int Length>
SEMTUNE_INLINE void write_row(real* row, const real (&line)[Length]) {
  constexpr int in_pairs = moves_pairs ? Length / 2 * 2 : 0;
  SEMTUNE_UNROLL
  for (int i = 0; i < in_pairs; i += 2)
    reinterpret_cast<Neighbours*>(row)[i / 2] = {{line[i], line[i + 1]}};
  SEMTUNE_UNROLL
  for (int i = in_pairs; i < Length; ++i) row[i] = line[i];
}

// `produce` is given a sink for the row's values. Single values are stored as they come, which
// spares registers.
template <int Length, class Produce>
SEMTUNE_INLINE void fill_row(real* row, const Produce& produce) {
  if constexpr (moves_pairs) {
    real line[Length];
    produce([&](int i, real x) { line[i] = x; });
    write_row(row, line);
  } else {
    produce([&](int i, real x) { row[i] = x; });
  }
}

}  // namespace kernel
