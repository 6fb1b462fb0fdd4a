// How pencil loads its columns. With `paired`, two neighbouring threads share the loads of two
// planes: the even one loads both their values in the first, the odd one both in the second, and
// they swap. That halves the load instructions, and makes each twice as wide.
#pragma once

#include "element/column.h"
#include "platform/lanes.h"

namespace kernel {

constexpr bool paired = runs_on_amd && SEMTUNE_KNOB_PAIRED == 1 && all_lie_plainly;

// An AMD chip needs no alignment beyond that of one value for a wide load.
struct TwoValues {
  real lower, upper;
};

SEMTUNE_INLINE void load_for_two(InputArray array, const Column& column, int k, real& lower,
                                 real& upper) {
  const Offset first = column.first + column.member % 2 * (plane_points - 1);
  const TwoValues both =
      load_run(reinterpret_cast<const TwoValues*>(&array.at(first, k * plane_points)));
  lower = both.lower;
  upper = both.upper;
}

// Turns what load_for_two gave into this thread's own values in the two planes.
SEMTUNE_INLINE void swap_with_neighbour(const Column& column, real& lower, real& upper) {
  const bool is_odd = column.member % 2 == 1;
  const real received = from_other_half<1>(is_odd ? lower : upper);
  lower = is_odd ? received : lower;
  upper = is_odd ? upper : received;
}

SEMTUNE_INLINE void read_field(const Arguments& arguments, const Column& column, int field,
                               real (&values)[points_1d]) {
  if (!paired || per_mesh_node(field)) return column.read(arguments, field, values);
  SEMTUNE_UNROLL
  for (int k = 0; k + 1 < points_1d; k += 2)
    load_for_two(arguments.input(field), column, k, values[k], values[k + 1]);
}

// A swap waits for its load, so it is apart from it, just ahead of the first use.
SEMTUNE_INLINE void finish_field(const Column& column, int field, real (&values)[points_1d]) {
  if (!paired || per_mesh_node(field)) return;
  SEMTUNE_UNROLL
  for (int k = 0; k + 1 < points_1d; k += 2) swap_with_neighbour(column, values[k], values[k + 1]);
}

SEMTUNE_INLINE void read_plane(const Arguments& arguments, const Column& column, int k,
                               Coefficients (&planes)[points_1d]) {
  if constexpr (paired) {
    planes[k].read_before(arguments, column.first, k * plane_points);
    SEMTUNE_UNROLL
    for (int n = fields; n < inputs; ++n) {
      if (k % 2 == 0 && per_point(n))
        load_for_two(arguments.input(n), column, k, planes[k].value[n], planes[k | 1].value[n]);
    }
  } else {
    planes[k].read(arguments, column.first, k * plane_points);
  }
}

SEMTUNE_INLINE void finish_plane(const Column& column, int k, Coefficients (&planes)[points_1d]) {
  SEMTUNE_UNROLL
  for (int n = fields; n < inputs; ++n) {
    if (paired && k % 2 == 0 && per_point(n))
      swap_with_neighbour(column, planes[k].value[n], planes[k | 1].value[n]);
  }
}

}  // namespace kernel
