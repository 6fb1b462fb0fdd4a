// How planes lie in shared memory for the families whose threads take whole rows.
// src/kinds/element/families/families.cpp has the same sizes.
#pragma once

#include "common/indices.h"
#include "element/basis.h"

namespace kernel {

constexpr int banks = 128 / sizeof(real);
constexpr int longest_row = greater(lx, node_lx);

// Threads that take neighbouring points want no gaps between rows, and threads that take
// neighbouring rows want those to start in different banks. There are two ways to serve both: a gap
// only where the rows have gone round all the banks, if a plane has a whole number of such rounds;
// or moving two values at a time, if a row has an odd number of pairs. Other rows get an odd
// length.
constexpr int rows_per_round = banks / common_divisor(longest_row, banks);
constexpr bool has_whole_rounds = lx % rows_per_round == 0;
constexpr bool moves_pairs = longest_row % 4 == 2 && !has_whole_rounds;

constexpr int row_start(int j) {
  if (has_whole_rounds) return j * longest_row + static_cast<unsigned>(j) / rows_per_round;
  return j * (moves_pairs ? longest_row : longest_row | 1);
}
constexpr int padded_plane = row_start(lx);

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
