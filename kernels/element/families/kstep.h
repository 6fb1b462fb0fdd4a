// kstep: a thread for each point of a plane, marching in k with their columns in registers. It
// holds only planes in shared memory, so it fits where no other family does.
#pragma once

#include "element/transfer.h"

namespace kernel {

constexpr KstepLayout layout{shape, elements_per_block, SEMTUNE_KNOB_PAD};
constexpr int row = layout.row;
constexpr bool wave_barriers = SEMTUNE_KNOB_BARRIER == 1;
// Past this the march stays a loop: unrolled, it takes many seconds to compile and spills.
constexpr bool unrolled_over_k = points_1d * slots <= 12;
using Slabs = SlabTransfer<layout.slab_planes>;

// Lays out the shared memory.
struct Planes {
#if SEMTUNE_TWO_SIZES
  real slab[layout.slab];
#endif
  real matrix[points_1d * row];
  real plane[layout.planes][elements_per_block * points_1d * row];
};

SEMTUNE_INLINE void element_barrier() {
  if constexpr (wave_barriers) {
    wave_barrier();
  } else {
    block_barrier();
  }
}

// The r-derivative of one plane and the s-derivative of another, at this thread's point.
template <bool Transposed>
SEMTUNE_INLINE Pair in_plane(const Planes& shared, int r_plane, int s_plane, const Column& column) {
  const auto d = [&](int i, int l) {
    return shared.matrix[Transposed ? l + row * i : i + row * l];
  };
  const real* const r_line = &shared.plane[r_plane][(column.in_block * points_1d + column.j) * row];
  const real* const s_line = &shared.plane[s_plane][column.in_block * points_1d * row + column.i];
  return ordered_sum<points_1d>([&](int l) { return Pair{d(column.i, l), d(column.j, l)}; },
                                [&](int l) { return Pair{r_line[l], s_line[l * row]}; });
}

// A column is a queue, so that a rolled march indexes registers only by constants. When the march
// is unrolled, the moves vanish.
SEMTUNE_INLINE void advance(real (&queue)[points_1d], real last) {
  SEMTUNE_UNROLL
  for (int k = 1; k < points_1d; ++k) queue[k - 1] = queue[k];
  finish_here(last);
  queue[points_1d - 1] = last;
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  check_list(arguments);
  auto& shared = shared_memory<WithTotals<Planes>>();
  if (finish_totals(arguments, shared)) return;
  const Column column(arguments);
  const int here = (column.in_block * points_1d + column.j) * row + column.i;
  const Pointwise evaluate(arguments, column.element);
  ColumnTotals totals;

  // As the march goes, values give way to r + s, and t-derivatives to t-fluxes. An output without
  // fluxes that has to be restricted waits in the first of those.
  constexpr int columns = greater(slots, restricts ? point_outputs : 0);
  real across[columns][points_1d] = {};
  real along_t[columns][points_1d] = {};
  real direct[at_least_one(point_outputs)][points_1d] = {};
  stage_derivative(shared.matrix, row, thread_index(), threads);
  for_each_index(Count<0, fields>{}, [&](auto field) {
    constexpr int n = decltype(field)::value;
#if SEMTUNE_TWO_SIZES
    Slabs::read(arguments, column, n, shared.slab, across[n]);
#else
    column.read(arguments, n, across[n]);
#endif
  });
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) {
    differentiate<false, false>(across[n], [&](int k, real x) { finish_here(along_t[n][k] = x); });
  }
  if constexpr (wave_barriers) block_barrier();

  const auto step = [&](int k) {
    Coefficients coefficients;
    coefficients.read(arguments, column.first, k * plane_points);
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) shared.plane[n][here] = across[n][0];
    element_barrier();

    Point point;
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      const Pair slope = in_plane<false>(shared, n, n, column);
      point.field[n] = {across[n][0], slope[0], slope[1], along_t[n][0]};
    }
    evaluate(location_of(column.i, column.j, k), coefficients, point);
    totals.add(point.terms);
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (has_flux(n)) {
        shared.plane[fields + n][here] = point.output[n].r;
        shared.plane[fields + flux_slots + n][here] = point.output[n].s;
      } else if constexpr (!restricts) {
        column.write(arguments, n, k, point.output[n].direct);
      }
    }
    element_barrier();

    SEMTUNE_UNROLL
    for (int n = 0; n < columns; ++n) {
      if (has_flux(n)) {
        const Pair sums = in_plane<true>(shared, fields + n, fields + flux_slots + n, column);
        advance(across[n], sums[0] + sums[1]);
        advance(along_t[n], point.output[n].t);
        if (has_direct(n)) advance(direct[n], point.output[n].direct);
      } else {
        advance(across[n], restricts && n < point_outputs
                               ? point.output[n % at_least_one(point_outputs)].direct
                               : 0);
        advance(along_t[n], 0);
      }
    }
  };
  if constexpr (unrolled_over_k) {
    for_each_index(Count<0, points_1d>{}, [&](auto plane) { step(decltype(plane)::value); });
  } else {
    SEMTUNE_ROLLED
    for (int k = 0; k < points_1d; ++k) step(k);
  }

  for_each_index(Count<0, flux_slots>{}, [&](auto output) {
    constexpr int n = decltype(output)::value;
    if (!has_flux(n)) return;
    schedule_apart(n, [&] {
      differentiate<true, false>(along_t[n], [&](int k, real t) {
        across[n][k] = total(n, across[n][k], t, direct[n][k]);
        if constexpr (!restricts) column.write(arguments, n, k, across[n][k]);
      });
    });
  });
#if SEMTUNE_TWO_SIZES
  for_each_index(Count<0, restricts ? point_outputs : 0>{}, [&](auto output) {
    Slabs::write(arguments, column, decltype(output)::value, shared.slab,
                 across[decltype(output)::value]);
  });
#endif
  totals.finish(arguments, shared, column.is_spare);
}

}  // namespace kernel
