#pragma once

#include "element/column.h"

namespace kernel {

constexpr bool is_stream(int input) {
  return per_point(input) && bit(plain_arrays, first_input + input);
}

// How many of the inputs before `end` are coefficients with one real at every point.
constexpr int streams_before(int end) {
  int count = 0;
  for (int n = field_arrays; n < end; ++n) count += is_stream(n) ? 1 : 0;
  return count;
}

// Asks for the coefficients a plane at a time. The cache lines of a plane of every array are shared
// out among the element's threads, so that a plane usually takes one instruction.
class PlanePrefetcher {
 public:
  SEMTUNE_INLINE PlanePrefetcher(const Arguments& arguments, Offset element, int member) {
    SEMTUNE_UNROLL
    for (int trip = 0; trip < trips; ++trip) {
      const int turn = member + trip * plane_points;
      const int line = turn < lines ? turn : lines - 1;
      // Indexing the arguments by thread would make NVRTC copy them to local memory.
      InputArray array;
      SEMTUNE_UNROLL
      for (int n = field_arrays; n < inputs; ++n) {
        const InputArray input = arguments.input(n);
        array = is_stream(n) && line >= streams_before(n) * plane_lines ? input : array;
      }
      first_[trip] = array.from(element * element_points).from(line % plane_lines * line_values);
    }
  }

  SEMTUNE_INLINE void prefetch_plane(int k) const {
    SEMTUNE_UNROLL
    for (int trip = 0; trip < trips; ++trip) {
      if (k < points_1d) first_[trip].from(k * plane_points).prefetch_line();
    }
  }

  template <int Planes>
  SEMTUNE_INLINE void prefetch_planes(int first) const {
    SEMTUNE_UNROLL
    for (int k = 0; k < Planes; ++k) prefetch_plane(first + k);
  }

 private:
  // NOLINTNEXTLINE(performance-enum-size): it is never stored.
  enum : int {
    plane_lines = covering(plane_points, line_values),
    lines = streams_before(inputs) * plane_lines,
    trips = covering(lines, plane_points)
  };
  InputArray first_[at_least_one(trips)];
};

}  // namespace kernel
