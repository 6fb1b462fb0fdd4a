// The ways in which pencil asks the cache for what it will load later.
#pragma once

#include "element/column.h"

namespace kernel {

constexpr int portions = SEMTUNE_KNOB_PREFETCH;
constexpr int portion_planes = (lx + at_least_one(portions) - 1) / at_least_one(portions);

// Asks for the coefficients of the portion that starts at plane k.
SEMTUNE_INLINE void prefetch_portion(const Arguments& arguments, const Column& column, int k) {
  if (portions == 0 || k >= lx) return;
  const int planes = k + portion_planes < lx ? portion_planes : lx - k;
  SEMTUNE_UNROLL
  for (int n = fields; n < inputs; ++n) {
    if (!per_point(n)) continue;
    prefetch(arguments.input[n] + column.element * element_points + k * plane_points,
             planes * plane_points, column.member, plane_points);
  }
}

// Blocks start in order, so the one that takes this one's place is about a full GPU further on.
// It can do nothing until its fields arrive, and they can be on their way while this one finishes.
SEMTUNE_INLINE void prefetch_for_successor(const Arguments& arguments, const Column& column) {
  constexpr int resident = at_least_one(SEMTUNE_KNOB_OCCUPANCY) * elements_per_block;
  const unsigned successor = column.element + arguments.compute_units * resident;
  if (successor >= arguments.count) return;
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) {
    prefetch(arguments.input[n] + successor * element_points, element_points, column.member,
             plane_points);
  }
}

// How many of the inputs before `end` are coefficients with a value at every point.
constexpr int streams_before(int end) {
  int count = 0;
  for (int n = fields; n < end; ++n) count += per_point(n) ? 1 : 0;
  return count;
}

// Asks for the coefficients a plane at a time. The cache lines of a plane of every array are shared
// out among the element's threads, so that a plane usually takes one instruction.
class PlanePrefetcher {
 public:
  SEMTUNE_INLINE PlanePrefetcher(const Arguments& arguments, const Column& column) {
    SEMTUNE_UNROLL
    for (int trip = 0; trip < trips; ++trip) {
      const int turn = column.member + trip * plane_points;
      const int line = turn < lines ? turn : lines - 1;
      // Indexing the arguments by thread would make NVRTC copy them to local memory.
      const real* array = nullptr;
      SEMTUNE_UNROLL
      for (int n = fields; n < inputs; ++n) {
        const real* const input = arguments.input[n];
        array = per_point(n) && line >= streams_before(n) * plane_lines ? input : array;
      }
      first_[trip] = array + column.element * element_points + line % plane_lines * line_values;
    }
  }

  SEMTUNE_INLINE void prefetch_plane(int k) const {
    SEMTUNE_UNROLL
    for (int trip = 0; trip < trips; ++trip) {
      if (k < lx) prefetch_line(first_[trip] + k * plane_points);
    }
  }

 private:
  static constexpr int plane_lines = (plane_points + line_values - 1) / line_values;
  static constexpr int lines = streams_before(inputs) * plane_lines;
  static constexpr int trips = (lines + plane_points - 1) / plane_points;
  const real* first_[at_least_one(trips)];
};

}  // namespace kernel
