// flat: one thread per point, in blocks that cut across elements, for operators without fluxes.
// Each block asks for all its data at once and soon ends, as a plain streaming kernel's does.
#pragma once

#include "element/gpu.h"

namespace kernel {

static_assert(!any_flux, "a flux would have to reach the points of other blocks");

constexpr FlatLayout layout{shape, threads};
constexpr int staged_points = layout.staged_points;

// Lays out the shared memory.
struct Staged {
  real matrix[plane_points];
  real field[slots][staged_points];
};

// Holds one thread's part of a copy of up to `Most` values to shared memory. Reading and writing
// are apart, so that all of a block's loads are under way together.
template <int Most>
class PartialCopy {
 public:
  SEMTUNE_INLINE void read(InputArray array, unsigned first, unsigned count) {
    SEMTUNE_UNROLL
    for (int trip = 0; trip < trips; ++trip) {
      if (place(trip) < count) held_[trip] = array.read(first + place(trip), 0);
    }
  }

  SEMTUNE_INLINE void write(real* shared, unsigned count) const {
    SEMTUNE_UNROLL
    for (int trip = 0; trip < trips; ++trip) {
      if (place(trip) < count) shared[place(trip)] = held_[trip];
    }
  }

 private:
  static constexpr int trips = covering(Most, threads);
  static SEMTUNE_INLINE unsigned place(int trip) { return thread_index() + trip * threads; }
  real held_[trips];
};

// Several blocks wait for the same element, so one that runs a little earlier asks for it.
SEMTUNE_INLINE void prefetch_further_points(const Arguments& arguments, unsigned begin,
                                            unsigned points) {
  constexpr int points_per_unit = 512;
  const unsigned further = begin + arguments.compute_units * points_per_unit;
  if (further + threads > points) return;
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) {
    arguments.input(n).from(further).prefetch(threads, thread_index(), threads);
  }
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  auto& staged = shared_memory<WithTotals<Staged>>();
  if (finish_totals(arguments, staged)) return;
  const unsigned points = static_cast<unsigned>(arguments.count) * element_points;
  const unsigned begin = block_index() * threads;
  const unsigned end = begin + threads < points ? begin + threads : points;
  // Spare threads of the last block repeat the last point, as in Column.
  const bool is_spare = begin + thread_index() >= end;
  const unsigned q = is_spare ? end - 1 : begin + thread_index();
  const unsigned first_staged = begin / element_points * element_points;
  const unsigned wanted = ((end - 1) / element_points + 1) * element_points - first_staged;

  if constexpr (SEMTUNE_KNOB_RELAY == 1) prefetch_further_points(arguments, begin, points);
  PartialCopy<plane_points> matrix;
  matrix.read(InputArray(derivative_table), 0, plane_points);
  PartialCopy<staged_points> field[slots];
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) field[n].read(arguments.input(n), first_staged, wanted);
  Coefficients coefficients;
  coefficients.read(arguments, q, 0);
  const Pointwise evaluate(arguments, q / element_points);
  BlockTotals totals;
  const Location location =
      location_of(q % points_1d, q / points_1d % points_1d, q / plane_points % points_1d);

  matrix.write(staged.matrix, plane_points);
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) field[n].write(staged.field[n], wanted);
  block_barrier();

  Point point;
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) {
    const real* const here = &staged.field[n][q - first_staged];
    point.field[n] = {*here, derivative_at<false, 1>(staged.matrix, here, location.i),
                      derivative_at<false, points_1d>(staged.matrix, here, location.j),
                      derivative_at<false, plane_points>(staged.matrix, here, location.k)};
  }
  evaluate(location, coefficients, point);
  if (!is_spare) totals.add(point.terms);
  SEMTUNE_UNROLL
  for (int n = 0; n < point_outputs; ++n)
    store_output(arguments, n, q, 0, point.output[n].direct, is_spare);
  totals.finish(arguments, staged, false);
}

}  // namespace kernel
