#pragma once

#include "with_host/numbers.h"

namespace kernel {

// Lays out a plane in shared memory, for the families whose threads take whole rows. Threads that
// take neighbouring points want no gaps between rows, and threads that take neighbouring rows want
// those to start in different banks. There are two ways to serve both: a gap only where the rows
// have gone round all the banks, if a plane has a whole number of such rounds; or moving two values
// at a time, if a row has an odd number of pairs. Other rows get an odd length.
struct RowLayout {
  int rows, length, real_bytes;
  int banks = 128 / real_bytes;
  int rows_per_round = banks / common_divisor(length, banks);
  bool has_whole_rounds = rows % rows_per_round == 0;
  bool moves_pairs = length % 4 == 2 && !has_whole_rounds;
  int padded_plane = start(rows);

  constexpr RowLayout(int nodes_1d, int points_1d, int bytes)
      : rows(points_1d), length(greater(nodes_1d, points_1d)), real_bytes(bytes) {}

  [[nodiscard]] constexpr int start(int row) const {
    if (has_whole_rounds)
      return row * length + static_cast<int>(static_cast<unsigned>(row) / rows_per_round);
    return row * (moves_pairs ? length : length | 1);
  }
};

// Lays out one element of fdm: its matrices, whose columns are whole pieces of 16 bytes, and a slab
// of some of its planes.
struct FdmLayout {
  static constexpr int matrices = 6;
  RowLayout plane;
  int planes_knob;
  int planes = planes_knob == 0 ? plane.rows : lesser(planes_knob, plane.rows);
  int column_pieces = covering(plane.rows * plane.real_bytes, 16);
  int bytes = 16 * (matrices * plane.rows * column_pieces +
                    covering(planes * plane.padded_plane * plane.real_bytes, 16));
  constexpr FdmLayout(const RowLayout& of, int slab_planes) : plane(of), planes_knob(slab_planes) {}
};

}  // namespace kernel
