// How planes lie in shared memory for the families whose threads take whole rows.
// src/kinds/element/families/families.cpp has the same sizes.
#pragma once

#include "common/indices.h"
#include "element/basis.h"

namespace kernel {

constexpr int banks = 128 / sizeof(real);
constexpr int longest_row = greater(lx, node_lx);

// Rows of odd length put the rows of neighbouring threads in different banks, but threads that take
// neighbouring points then collide. A gap only where the rows have gone round all the banks serves
// both, if a plane has a whole number of such rounds.
constexpr int rows_per_round = banks / common_divisor(longest_row, banks);
constexpr bool has_whole_rounds = lx % rows_per_round == 0;

constexpr int row_start(int j) {
  return has_whole_rounds ? j * longest_row + static_cast<unsigned>(j) / rows_per_round
                          : j * (longest_row | 1);
}
constexpr int padded_plane = row_start(lx);

}  // namespace kernel
