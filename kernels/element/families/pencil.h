// pencil: a thread for each point of a plane, each of which owns a whole line in every direction.
// The matrix is all constants, and a point costs about 15 shared accesses where kstep has 4·lx.
#pragma once

#include "element/families/pencil_cubes.h"
#include "element/families/pencil_loads.h"
#include "element/families/pencil_prefetch.h"

namespace kernel {

constexpr int planes_ahead = is_staged ? 1 : lesser(SEMTUNE_KNOB_AHEAD, points_1d);
constexpr int pace = (runs_on_amd ? 0 : 1) * SEMTUNE_KNOB_PACE;
// Without fluxes the block ends with its last plane, so the relay starts with its last loads.
constexpr int relay_plane = any_flux ? points_1d : points_1d - at_least_one(planes_ahead);

SEMTUNE_INLINE_IF_USED void interpolate_fields(const Arguments& arguments, Cubes& cubes,
                                               const Column& column,
                                               real (&value)[at_least_one(fields)][points_1d]) {
  Steps::for_each_node_line(arguments, 0, [&](const NodeLine& nodes) {
    real lines[at_least_one(fields)][nodes_1d];
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) nodes.read(arguments, n, lines[n]);
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n)
      schedule_apart(n, [&] { Steps::interpolate_along_j(lines[n], cubes.r[n] + nodes.place); });
  });
  block_barrier();
  Steps::for_each_row([&](int place) {
    SEMTUNE_ROLLED
    for (int n = 0; n < fields; ++n) Steps::interpolate_row(cubes.r[n] + place);
  });
  block_barrier();
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) {
    real line[nodes_1d];
    read_line(line, [&](int k) { return cubes.r[n][Steps::place_of(column) + k * padded_plane]; });
    interpolate_line<even_odd>(line, [&](int k, real x) { value[n][k] = x; });
  }
}

// A thread writes only to its own column of a cube, so this needs no barrier ahead of it.
SEMTUNE_INLINE_IF_USED void restrict_outputs(
    const Arguments& arguments, Cubes& cubes, const Column& column,
    const real (&result)[at_least_one(point_outputs)][points_1d]) {
  SEMTUNE_UNROLL
  for (int n = 0; n < point_outputs; ++n) {
    real* const own = cubes.r[n] + Steps::place_of(column);
    restrict_line<even_odd>(result[n], [&](int k, real x) { own[k * padded_plane] = x; });
  }
  block_barrier();
  Steps::for_each_row([&](int place) {
    SEMTUNE_ROLLED
    for (int n = 0; n < point_outputs; ++n) Steps::restrict_row(cubes.r[n] + place);
  });
  block_barrier();
  Steps::for_each_node_line(arguments, 0, [&](const NodeLine& nodes) {
    SEMTUNE_ROLLED
    for (int n = 0; n < point_outputs; ++n) Steps::store_line(arguments, nodes, cubes.r[n], n);
  });
}

SEMTUNE_INLINE void differentiate_fields(Cubes& cubes, const Column& column,
                                         const real (&value)[at_least_one(fields)][points_1d],
                                         InPlane& in_plane, real (&along_t)[slots][points_1d]) {
  const auto differentiate_column = [&](int n) {
    differentiate<false, even_odd>(value[n],
                                   [&](int k, real x) { finish_here(along_t[n][k] = x); });
  };
  const auto start_field = [&](int n) {
    SEMTUNE_UNROLL
    for (int k = 0; k < points_1d; ++k) in_plane.set_value(n, k, value[n][k]);
    if constexpr (pace == 0) differentiate_column(n);
  };
  // The held fields go first, while the cubes are free.
  constexpr int resident_fields = lesser(fields, resident_slots);
  for_each_index(Count<resident_fields, fields>{}, [&](auto field) {
    start_field(decltype(field)::value);
    in_plane.differentiate_held<false>(decltype(field)::value, column);
  });
  SEMTUNE_UNROLL
  for (int n = 0; n < resident_fields; ++n) start_field(n);
  // Loads that are held in place leave no registers for interleaving these.
  if constexpr (pace > 0) {
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) schedule_apart(n, [&] { differentiate_column(n); });
  }
  if constexpr (resident_fields > 0) {
    block_barrier();
    SEMTUNE_ROLLED
    for (int n = 0; n < resident_fields; ++n) differentiate_lines<false>(cubes, n, column);
    block_barrier();
  }
}

// Adds the transposed derivatives of the fluxes to `direct`. The block's sums share its barriers.
SEMTUNE_INLINE void finish_fluxes(const Arguments& arguments, WithTotals<Cubes>& cubes,
                                  const Column& column, ColumnTotals& totals, InPlane& in_plane,
                                  const real (&along_t)[slots][points_1d],
                                  real (&direct)[at_least_one(point_outputs)][points_1d]) {
  keep_loads_in_place();
  const auto finish_output = [&](int n) {
    schedule_apart(n, [&] {
      differentiate<true, even_odd>(along_t[n], [&](int k, real t) {
        const real r_plus_s = in_plane.r(n, k) + in_plane.s(n, k);
        direct[n][k] = total(n, r_plus_s, t, direct[n][k]);
        if constexpr (!restricts) column.write(arguments, n, k, direct[n][k]);
      });
    });
  };
  constexpr int resident_outputs = lesser(point_outputs, resident_slots);
  if constexpr (resident_outputs > 0) {
    totals.deposit(cubes);
    block_barrier();
    totals.combine_rows(cubes);
    SEMTUNE_ROLLED
    for (int n = 0; n < resident_outputs; ++n) {
      if (has_flux(n)) differentiate_lines<true>(cubes, n, column);
    }
    block_barrier();
    SEMTUNE_UNROLL
    for (int n = 0; n < resident_outputs; ++n) {
      if (has_flux(n)) finish_output(n);
    }
    totals.publish(arguments, cubes, column.is_spare);
  }
  // The held outputs go last, when the cubes are free again.
  for_each_index(Count<resident_outputs, point_outputs>{}, [&](auto output) {
    constexpr int n = decltype(output)::value;
    if constexpr (has_flux(n)) {
      in_plane.differentiate_held<true>(n, column);
      finish_output(n);
    }
  });
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  check_list(arguments);
  auto& cubes = shared_memory<WithTotals<Cubes>>();
  if (finish_totals(arguments, cubes)) return;
  const Column column(arguments);
  InPlane in_plane(cubes, column);

  real value[at_least_one(fields)][points_1d];
  real along_t[slots][points_1d];
  real direct[at_least_one(point_outputs)][points_1d];
  Coefficients coefficients[points_1d];

  SEMTUNE_UNROLL
  for (int n = 0; n < (two_sizes ? 0 : fields); ++n) read_field(arguments, column, n, value[n]);
  const Stage stage(arguments, column.first, cubes);
  if constexpr (is_staged) {
    stage.request(0);
  } else {
    SEMTUNE_UNROLL
    for (int k = 0; k < planes_ahead; ++k) read_plane(arguments, column, k, coefficients);
  }
  prefetch_portion(arguments, column, 0);
  const PlanePrefetcher prefetcher(arguments, column.element, column.member);
  prefetcher.prefetch_planes<pace>(planes_ahead);
  const Pointwise evaluate(arguments, column.element);
  ColumnTotals totals;
  keep_loads_in_place();

  SEMTUNE_UNROLL
  for (int n = 0; n < (two_sizes ? 0 : fields); ++n) finish_field(column, n, value[n]);
  if constexpr (two_sizes && fields > 0) interpolate_fields(arguments, cubes, column, value);
  if constexpr (uses_gradients) differentiate_fields(cubes, column, value, in_plane, along_t);

  for_each_index(Count<0, points_1d>{}, [&](auto plane) {
    constexpr int k = decltype(plane)::value;
    if constexpr (k % portion_planes == 0) prefetch_portion(arguments, column, k + portion_planes);
    if constexpr (pace > 0) prefetcher.prefetch_plane(k + planes_ahead + pace);
    if constexpr (is_staged) {
      stage.take(k, coefficients[k]);
    } else if constexpr (constexpr int next = k + planes_ahead; next < points_1d) {
      read_plane(arguments, column, next, coefficients);
    }
    if constexpr (SEMTUNE_KNOB_RELAY == 1 && k == relay_plane)
      prefetch_for_successor(arguments, column);
    keep_loads_in_place();
    finish_plane(column, k, coefficients);
    Point point;
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      point.field[n] = {value[n][k]};
      if constexpr (uses_gradients)
        point.field[n] = {value[n][k], in_plane.r(n, k), in_plane.s(n, k), along_t[n][k]};
    }
    evaluate(location_of(column.i, column.j, k), coefficients[k], point);
    totals.add(point.terms);
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      direct[n][k] = point.output[n].direct;
      if (has_flux(n)) {
        in_plane.set_fluxes(n, k, point.output[n]);
        along_t[n][k] = point.output[n].t;
        finish_here(along_t[n][k]);
        if (has_direct(n)) finish_here(direct[n][k]);
      } else if constexpr (restricts) {
        finish_here(direct[n][k]);
      } else {
        column.write(arguments, n, k, direct[n][k]);
      }
    }
  });
  if constexpr (SEMTUNE_KNOB_RELAY == 1 && relay_plane == points_1d)
    prefetch_for_successor(arguments, column);

  if constexpr (any_flux)
    finish_fluxes(arguments, cubes, column, totals, in_plane, along_t, direct);
  if constexpr (!any_flux || resident_slots == 0) totals.finish(arguments, cubes, column.is_spare);
  if constexpr (restricts && point_outputs > 0) restrict_outputs(arguments, cubes, column, direct);
}

}  // namespace kernel
