// simd: the CPU. The library gives each thread a range of elements; inside one, vectors run along
// i. Planes go through r, s and the operator one at a time, so that loads overlap the arithmetic.
// Stores stay in the cache, since a solver reads the result next.
#pragma once

#include "element/families/simd_prefetch.h"
#include "element/families/simd_totals.h"
#include "element/families/simd_transfer.h"

namespace kernel {

constexpr bool even_odd = SEMTUNE_KNOB_EVENODD == 1;

// Differentiates along the direction in which neighbours are `Stride` apart.
template <bool Transposed, int Stride, class Sink>
SEMTUNE_INLINE void across_rows(const real* values, const Sink& sink) {
  using Vector = typename Cover<Stride>::Vector;
  SEMTUNE_ROLLED
  for (int n = 0; n < Cover<Stride>::vectors; ++n) {
    const int64 start = Cover<Stride>::start(n);
    Vector line[points_1d];
    SEMTUNE_UNROLL
    for (int l = 0; l < points_1d; ++l) line[l] = Vector::from(values + start + l * Stride);
    differentiate<Transposed, even_odd>(line,
                                        [&](int l, Vector x) { sink(start + l * Stride, x); });
  }
}

// Holds what the loop over a plane reads with unit stride, and D with its rows contiguous.
struct PlaneTables {
  int i[plane_points]{}, j[plane_points]{};
  real w2[plane_points]{}, r[plane_points]{}, s[plane_points]{}, transposed[plane_points]{};

  constexpr PlaneTables() {
    for (int q = 0; q < plane_points; ++q) {
      i[q] = q % points_1d;
      j[q] = q / points_1d;
      w2[q] = weight_table[i[q]] * weight_table[j[q]];
      transposed[q] = derivative_table[j[q] + points_1d * i[q]];
#if defined(SEMTUNE_NODES)
      r[q] = node_table[i[q]];
      s[q] = node_table[j[q]];
#endif
    }
  }

  [[nodiscard]] SEMTUNE_INLINE Location location(int q, int k) const {
#if defined(SEMTUNE_NODES)
    return {i[q], j[q], k, w2[q] * weight_table[k], r[q], s[q], node_table[k]};
#else
    return {i[q], j[q], k, w2[q] * weight_table[k]};
#endif
  }
};
constexpr PlaneTables tables;

// Differentiates row j of a plane along r.
template <bool Transposed, class Sink>
SEMTUNE_INLINE void along_row(const real* plane, int64 j, const Sink& sink) {
  using Vector = Cover<points_1d>::Vector;
  const real* const matrix = Transposed ? tables.transposed : derivative_table;
  Vector sums[Cover<points_1d>::vectors];
  SEMTUNE_UNROLL
  for (int n = 0; n < Cover<points_1d>::vectors; ++n) {
    sums[n] = ordered_sum<points_1d>(
        [&](int l) { return plane[j * points_1d + l]; },
        [&](int l) { return Vector::from(matrix + l * points_1d + Cover<points_1d>::start(n)); });
  }
  SEMTUNE_UNROLL
  for (int n = 0; n < Cover<points_1d>::vectors; ++n)
    sink(j * points_1d + Cover<points_1d>::start(n), sums[n]);
}

// Holds one element's intermediate values.
struct alignas(64) Scratch {
  real along_t[slots][element_points];
  real r_plus_s[at_least_one(flux_slots)][element_points];
  real direct[at_least_one(direct_slots)][element_points];
  real along_r[slots][plane_points];
  real along_s[slots][plane_points];
  real s_sums[plane_points];
  AtPoints cubes;
  RangeTotals totals;
};

// The operator at `Points` points of plane k, from `start`. `first` is the plane's first point.
template <int Points>
SEMTUNE_INLINE void run_points(const Arguments& arguments, const Pointwise& evaluate, int64 first,
                               int k, int start, Scratch& scratch) {
  const int plane = k * plane_points;
  prefetch_after<at_points>(arguments, first + start);
  SEMTUNE_VECTORISE
  SEMTUNE_ROLLED
  for (int q = start; q < start + Points; ++q) {
    Coefficients coefficients;
    coefficients.read(arguments, first, q);
    Point point;
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      point.field[n] = {scratch.cubes.field(arguments, n, first - plane)[plane + q],
                        scratch.along_r[n][q], scratch.along_s[n][q],
                        scratch.along_t[n][plane + q]};
    }
    evaluate(tables.location(q, k), coefficients, point);
    scratch.totals.add(q, point.terms);
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (has_flux(n)) {
        scratch.along_r[n][q] = point.output[n].r;
        scratch.along_s[n][q] = point.output[n].s;
        scratch.along_t[n][plane + q] = point.output[n].t;
        if (has_direct(n)) scratch.direct[n][plane + q] = point.output[n].direct;
      } else {
        scratch.cubes.output(arguments, n, first - plane)[plane + q] = point.output[n].direct;
      }
    }
  }
}

SEMTUNE_INLINE void run_plane(const Arguments& arguments, const Pointwise& evaluate, int64 first,
                              int k, Scratch& scratch) {
  const int plane = k * plane_points;
  first += plane;
  SEMTUNE_ROLLED
  for (int n = 0; n < (uses_gradients ? fields : 0); ++n) {
    const real* const values = scratch.cubes.field(arguments, n, first - plane) + plane;
    across_rows<false, points_1d>(values, [&](int64 q, auto x) {
      if (n == 0) prefetch_after<forward_s>(arguments, first + q);
      x.to(&scratch.along_s[n][q]);
    });
    SEMTUNE_ROLLED
    for (int j = 0; j < points_1d; ++j) {
      along_row<false>(values, j, [&](int64 q, auto x) {
        if (n == 0) prefetch_after<forward_r>(arguments, first + q);
        x.to(&scratch.along_r[n][q]);
      });
    }
  }

  // This takes one vector at a time, since a loop that prefetches is not vectorised.
  constexpr int lanes = Cover<plane_points>::lanes;
  constexpr int rest = plane_points % lanes;
  SEMTUNE_ROLLED
  for (int start = 0; start < plane_points - rest; start += lanes) {
    run_points<lanes>(arguments, evaluate, first, k, start, scratch);
  }
  if constexpr (rest > 0)
    run_points<rest>(arguments, evaluate, first, k, plane_points - rest, scratch);

  SEMTUNE_ROLLED
  for (int n = 0; n < flux_slots; ++n) {
    if (!has_flux(n)) continue;
    across_rows<true, points_1d>(scratch.along_s[n], [&](int64 q, auto x) {
      if (n == 0) prefetch_after<backward_s>(arguments, first + q);
      x.to(&scratch.s_sums[q]);
    });
    SEMTUNE_ROLLED
    for (int j = 0; j < points_1d; ++j) {
      along_row<true>(scratch.along_r[n], j, [&](int64 q, auto x) {
        if (n == 0) prefetch_after<backward_r>(arguments, first + q);
        (x + decltype(x)::from(&scratch.s_sums[q])).to(&scratch.r_plus_s[n][plane + q]);
      });
    }
  }
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  if (finish_totals(arguments, begin < end)) return;
  Scratch scratch;
  for (int64 position = begin; position < end; ++position) {
    const int64 element = element_at(arguments, position);
    const int64 first = element * element_points;
    prefetch_pages(arguments, first, Count<0, prefetching ? inputs + point_outputs : 0>{});
    const Pointwise evaluate(arguments, element);
    scratch.cubes.read(arguments, element);
    SEMTUNE_ROLLED
    for (int n = 0; n < (uses_gradients ? fields : 0); ++n) {
      across_rows<false, plane_points>(scratch.cubes.field(arguments, n, first),
                                       [&](int64 q, auto t) {
                                         if (n == 0)
                                           prefetch_after<forward_t>(arguments, first + q);
                                         t.to(&scratch.along_t[n][q]);
                                       });
    }
    SEMTUNE_ROLLED
    for (int k = 0; k < points_1d; ++k) run_plane(arguments, evaluate, first, k, scratch);
    scratch.totals.finish_element();
    SEMTUNE_ROLLED
    for (int n = 0; n < flux_slots; ++n) {
      if (!has_flux(n)) continue;
      across_rows<true, plane_points>(scratch.along_t[n], [&](int64 q, auto t) {
        if (n == 0) prefetch_after<backward_t>(arguments, first + q);
        using Vector = decltype(t);
        const Vector direct = has_direct(n) ? Vector::from(&scratch.direct[n][q]) : Vector{};
        total(n, Vector::from(&scratch.r_plus_s[n][q]), t, direct)
            .to(scratch.cubes.output(arguments, n, first) + q);
      });
    }
    scratch.cubes.write(arguments, element);
  }
  scratch.totals.publish(arguments);
}

}  // namespace kernel
