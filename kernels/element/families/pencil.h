// pencil: lx² threads per element, each of which owns a whole line in every direction. The matrix
// is all constants, and a point costs about 15 shared accesses where kstep has 4·lx.
#pragma once

#include "element/families/pencil_prefetch.h"
#include "element/transfer.h"

namespace kernel {

constexpr bool even_odd = SEMTUNE_KNOB_EVENODD == 1;
constexpr int planes_ahead = SEMTUNE_KNOB_AHEAD < lx ? SEMTUNE_KNOB_AHEAD : lx;
constexpr int pace = SEMTUNE_KNOB_PACE;
// Without fluxes the block ends with its last plane, so the relay starts with its last loads.
constexpr int relay_plane = any_flux ? lx : lx - at_least_one(planes_ahead);

// Neighbouring threads take `s_run` s-lines of one plane, and then as many of the next. Planes that
// are that long modulo the bank count put those lines in different banks. Runs of 4 need the least
// gap.
constexpr int s_run = banks == 16 && lx % 8 == 4 ? 4 : lx;
constexpr int s_plane = plane_points + (banks - (plane_points - s_run) % banks) % banks;

// With two sizes, the r-cubes also serve as the buffers between the nodes and the points.
constexpr bool differentiates = uses_gradients || any_flux;
constexpr int r_cubes = greater(slots, restricts ? point_outputs : 0);
constexpr int r_stride = (differentiates ? longest_row : node_lx) * padded_plane;
using Steps = Transfer<node_lx, r_stride, even_odd>;

// Lays out the shared memory.
struct Cubes {
  real r[r_cubes][elements_per_block * r_stride];
  real s[differentiates ? slots : 1][differentiates ? elements_per_block * lx * s_plane : 1];
};

SEMTUNE_INLINE void interpolate_fields(const Arguments& arguments, Cubes& cubes,
                                       const Column& column,
                                       real (&value)[at_least_one(fields)][lx]) {
  Steps::for_each_node_line(arguments, 0, [&](const NodeLine& nodes) {
    real lines[at_least_one(fields)][node_lx];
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
    real line[node_lx];
    read_line(line, [&](int k) { return cubes.r[n][Steps::place_of(column) + k * padded_plane]; });
    interpolate_line<even_odd>(line, [&](int k, real x) { value[n][k] = x; });
  }
}

// A thread writes only to its own column of a cube, so this needs no barrier ahead of it.
SEMTUNE_INLINE void restrict_outputs(const Arguments& arguments, Cubes& cubes, const Column& column,
                                     const real (&result)[at_least_one(point_outputs)][lx]) {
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
    for (int n = 0; n < point_outputs; ++n)
      Steps::store_line(nodes, cubes.r[n], output_array(arguments, n), in_place(array_of(n)));
  });
}

// This thread's r-line and s-line of one slot, in place.
template <bool Transposed>
SEMTUNE_INLINE void differentiate_lines(Cubes& cubes, int slot, const Column& column) {
  real* const r_line =
      &cubes.r[slot][column.slot * r_stride + column.j * padded_plane + row_start(column.i)];
  const int s_i =
      s_run == lx ? column.i : column.member % s_run + column.member / (s_run * lx) * s_run;
  const int s_k = s_run == lx ? column.j : column.member / s_run % lx;
  real* const s_line = &cubes.s[slot][s_i + (s_k + lx * column.slot) * s_plane];
  if constexpr (SEMTUNE_KNOB_PACKED == 1) {
    Pair lines[lx];
    SEMTUNE_UNROLL
    for (int l = 0; l < lx; ++l) lines[l] = Pair{value_in_row(r_line, l), s_line[l * lx]};
    fill_row<lx>(r_line, [&](const auto& sink) {
      differentiate<Transposed, even_odd>(lines, [&](int l, Pair both) {
        sink(l, both[0]);
        s_line[l * lx] = both[1];
      });
    });
  } else {
    real line[lx];
    schedule_apart(0, [&] {
      read_row(r_line, line);
      fill_row<lx>(r_line,
                   [&](const auto& sink) { differentiate<Transposed, even_odd>(line, sink); });
    });
    schedule_apart(1, [&] {
      read_line(line, [&](int l) { return s_line[l * lx]; });
      differentiate<Transposed, even_odd>(line, [&](int l, real x) { s_line[l * lx] = x; });
    });
  }
}

SEMTUNE_KERNEL void semtune_kernel(const Arguments arguments) {
  auto& cubes = shared_memory<WithTotals<Cubes>>();
  if (finish_totals(arguments, cubes)) return;
  const Column column(arguments);
  const int r_first = Steps::place_of(column);
  const int s_first = column.member + column.slot * lx * s_plane;
  const auto r_cube = [&](int n, int k) -> real& { return cubes.r[n][r_first + k * padded_plane]; };
  const auto s_cube = [&](int n, int k) -> real& { return cubes.s[n][s_first + k * s_plane]; };

  real value[at_least_one(fields)][lx];
  real along_t[slots][lx];
  real direct[at_least_one(point_outputs)][lx];
  Coefficients coefficients[lx];

  SEMTUNE_UNROLL
  for (int n = 0; n < (two_sizes ? 0 : fields); ++n) column.read(arguments, n, value[n]);
  SEMTUNE_UNROLL
  for (int k = 0; k < planes_ahead; ++k) {
    coefficients[k].read(arguments, column.first, k * plane_points);
  }
  prefetch_portion(arguments, column, 0);
  const PlanePrefetcher prefetcher(arguments, column.element, column.member);
  SEMTUNE_UNROLL
  for (int k = 0; k < pace; ++k) prefetcher.prefetch_plane(planes_ahead + k);
  const Pointwise evaluate(arguments, column.element);
  ColumnTotals totals;
  keep_loads_in_place();

  if constexpr (two_sizes && fields > 0) interpolate_fields(arguments, cubes, column, value);
  if constexpr (uses_gradients) {
    const auto differentiate_column = [&](int n) {
      differentiate<false, even_odd>(value[n],
                                     [&](int k, real x) { finish_here(along_t[n][k] = x); });
    };
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      SEMTUNE_UNROLL
      for (int k = 0; k < lx; ++k) r_cube(n, k) = s_cube(n, k) = value[n][k];
      if constexpr (pace == 0) differentiate_column(n);
    }
    // Loads that are held in place leave no registers for interleaving these.
    if constexpr (pace > 0) {
      SEMTUNE_UNROLL
      for (int n = 0; n < fields; ++n) schedule_apart(n, [&] { differentiate_column(n); });
    }
    block_barrier();
    SEMTUNE_ROLLED
    for (int n = 0; n < fields; ++n) differentiate_lines<false>(cubes, n, column);
    block_barrier();
  }

  for_each_index(Count<0, lx>{}, [&](auto plane) {
    constexpr int k = decltype(plane)::value;
    if constexpr (k % portion_planes == 0) prefetch_portion(arguments, column, k + portion_planes);
    if constexpr (pace > 0) prefetcher.prefetch_plane(k + planes_ahead + pace);
    if constexpr (constexpr int next = k + planes_ahead; next < lx) {
      coefficients[next].read(arguments, column.first, next * plane_points);
    }
    if constexpr (SEMTUNE_KNOB_RELAY == 1 && k == relay_plane)
      prefetch_for_successor(arguments, column);
    keep_loads_in_place();
    Point point;
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      point.field[n] = {value[n][k]};
      if constexpr (uses_gradients)
        point.field[n] = {value[n][k], r_cube(n, k), s_cube(n, k), along_t[n][k]};
    }
    evaluate(node_at(column.i, column.j, k), coefficients[k], point);
    totals.add(point.terms);
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      direct[n][k] = point.output[n].direct;
      if (has_flux(n)) {
        r_cube(n, k) = point.output[n].r;
        s_cube(n, k) = point.output[n].s;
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
  if constexpr (SEMTUNE_KNOB_RELAY == 1 && relay_plane == lx)
    prefetch_for_successor(arguments, column);

  if constexpr (any_flux) {
    keep_loads_in_place();
    totals.deposit(cubes);
    block_barrier();
    totals.combine_rows(cubes);
    SEMTUNE_ROLLED
    for (int n = 0; n < point_outputs; ++n) {
      if (has_flux(n)) differentiate_lines<true>(cubes, n, column);
    }
    block_barrier();
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (!has_flux(n)) continue;
      schedule_apart(n, [&] {
        differentiate<true, even_odd>(along_t[n], [&](int k, real t) {
          const real r_plus_s = r_cube(n, k) + s_cube(n, k);
          direct[n][k] = total(n, r_plus_s, t, direct[n][k]);
          if constexpr (!restricts) column.write(arguments, n, k, direct[n][k]);
        });
      });
    }
    totals.publish(arguments, cubes, column.is_spare);
  } else {
    totals.finish(arguments, cubes, column.is_spare);
  }
  if constexpr (restricts && point_outputs > 0) restrict_outputs(arguments, cubes, column, direct);
}

}  // namespace kernel
