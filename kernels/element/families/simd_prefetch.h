// How the simd family asks for memory ahead of its use.
#pragma once

#include "element/shape.h"

namespace kernel {

constexpr bool prefetching = SEMTUNE_KNOB_PREFETCH == 1 && all_lie_plainly;
constexpr int page_values = 4096 / sizeof(real);
constexpr int prefetch_distance = plane_points > 256 ? plane_points : 256;

// The steps of an element, each of which passes over every point once.
enum Phase : unsigned char {
  forward_t,
  forward_s,
  forward_r,
  at_points,
  backward_s,
  backward_r,
  backward_t
};

// The arrays are divided among the phases, more to the longer ones, so that requests go out at an
// even rate: a burst stalls the core, and a gap leaves the memory idle.
constexpr Phase phase_of(int array) {
  constexpr Phase turns[] = {forward_t, forward_r,  at_points, backward_r, forward_s,
                             at_points, backward_s, at_points, backward_t};
  for (int assigned = 0;;) {
    for (const Phase phase : turns) {
      if ((phase < at_points && !uses_gradients) || (phase > at_points && !any_flux)) continue;
      if (assigned++ == array) return phase;
    }
  }
}

// Arrays are numbered through the inputs, and then the outputs.
template <int Number>
SEMTUNE_INLINE void prefetch_point(const Arguments& arguments, int64 point) {
  if constexpr (Number >= inputs ? restricts
                                 : Number < fields && (two_sizes || per_mesh_node(Number))) {
    return;  // It is stored at the nodes, and is small beside the coefficients.
  } else if constexpr (Number >= inputs) {
    output_array(arguments, Number - inputs).from(point).prefetch(1, 0, 1);
  } else if constexpr (per_point(Number)) {
    arguments.input(Number).from(point).prefetch(1, 0, 1);
  }
}

// Asks for what is needed a little after this point.
template <Phase Now, int Number = 0>
SEMTUNE_INLINE void prefetch_after(const Arguments& arguments, int64 point) {
  if constexpr (prefetching && Number < inputs + point_outputs) {
    if constexpr (phase_of(Number) == Now) {
      // A field is read whole at an element's start, and the last phase is too late for this one.
      constexpr int skip = Number < fields || Now == backward_t ? element_points : 0;
      prefetch_point<Number>(arguments, point + skip + prefetch_distance);
    }
    prefetch_after<Now, Number + 1>(arguments, point);
  }
}

// Touches each page before the prefetches reach it, which would otherwise wait on the TLB.
template <int... Number>
SEMTUNE_INLINE void prefetch_pages(const Arguments& arguments, int64 first,
                                   Indices<Number...> /*arrays*/) {
  constexpr int ahead = element_points + prefetch_distance + 2 * page_values;
  const int64 next_page = (first + page_values - 1) / page_values * page_values;
  for (int64 point = next_page; point < first + element_points; point += page_values) {
    (prefetch_point<Number>(arguments, point + ahead), ...);
  }
}

}  // namespace kernel
