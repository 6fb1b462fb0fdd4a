// 1d: one block per element, whose threads stride over its points. The element sits in shared
// memory.
#pragma once

#include "element/gpu.h"

namespace kernel {

constexpr OneDLayout layout{shape};
constexpr int first_flux = fields;
constexpr int first_direct = layout.first_direct;

// Lays out the shared memory.
struct Element {
  real matrix[plane_points];
  real cube[layout.cubes][element_points];
};

// The derivative at point q, along the direction in which neighbours are `Stride` apart.
template <bool Transposed, int Stride>
SEMTUNE_INLINE real derivative_of(const Element& shared, int cube, int q) {
  return derivative_at<Transposed, Stride>(shared.matrix, &shared.cube[cube][q],
                                           q / Stride % points_1d);
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  check_list(arguments);
  auto& shared = shared_memory<WithTotals<Element>>();
  if (finish_totals(arguments, shared)) return;
  const Offset element = element_at(arguments, block_index());
  const Offset first = element * element_points;
  const Pointwise evaluate(arguments, element);
  BlockTotals totals;

  stage_derivative(shared.matrix, points_1d, thread_index(), threads);
  for (int q = thread_index(); q < element_points; q += threads) {
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) shared.cube[n][q] = field_value(arguments, n, first, q);
  }
  block_barrier();

  SEMTUNE_ROLLED
  for (int q = thread_index(); q < element_points; q += threads) {
    Coefficients coefficients;
    coefficients.read(arguments, first, q);
    Point point;
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      point.field[n] = {shared.cube[n][q], derivative_of<false, 1>(shared, n, q),
                        derivative_of<false, points_1d>(shared, n, q),
                        derivative_of<false, plane_points>(shared, n, q)};
    }
    evaluate(location_of(q % points_1d, q / points_1d % points_1d, q / plane_points), coefficients,
             point);
    totals.add(point.terms);
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (has_flux(n)) {
        shared.cube[first_flux + 3 * n][q] = point.output[n].r;
        shared.cube[first_flux + 3 * n + 1][q] = point.output[n].s;
        shared.cube[first_flux + 3 * n + 2][q] = point.output[n].t;
        if (has_direct(n)) shared.cube[first_direct + n][q] = point.output[n].direct;
      } else {
        store_output(arguments, n, first, q, point.output[n].direct);
      }
    }
  }
  totals.finish(arguments, shared, false);
  if constexpr (!any_flux) return;
  block_barrier();

  SEMTUNE_ROLLED
  for (int q = thread_index(); q < element_points; q += threads) {
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (!has_flux(n)) continue;
      const int flux = first_flux + 3 * n;
      const real r_plus_s = derivative_of<true, 1>(shared, flux, q) +
                            derivative_of<true, points_1d>(shared, flux + 1, q);
      const real t = derivative_of<true, plane_points>(shared, flux + 2, q);
      const real direct = has_direct(n) ? shared.cube[first_direct + n][q] : 0;
      store_output(arguments, n, first, q, total(n, r_plus_s, t, direct));
    }
  }
}

}  // namespace kernel
