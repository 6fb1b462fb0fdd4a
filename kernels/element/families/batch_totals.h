// The reductions of the family batch. With `sums=elements` they keep the common order, and with
// `sums=block` each thread combines its own terms, which is faster for small elements.
#pragma once

#include "element/batch.h"
#include "pointwise/accumulator.h"
#if defined(SEMTUNE_CPU)
#include "element/families/simd_totals.h"
#else
#include "element/totals.h"
#endif

namespace kernel {

#if defined(SEMTUNE_CPU)
constexpr bool keeps_terms = false;

// The CPU goes through one element's points after another.
struct BatchTotals : RangeTotals {
  SEMTUNE_INLINE void add(const BatchPlace& place, const reduction::PointTerms& terms) {
    if (reduction::count == 0 || place.is_spare) return;
    RangeTotals::add(static_cast<int>(place.q % plane_points), terms);
    if (place.q == element_points - 1) finish_element();
  }
};
#else
constexpr bool keeps_terms = SEMTUNE_KNOB_SUMS == 0;

// Keeps the terms of a block's points in shared memory, or each thread's running results.
class BatchTotals {
 public:
  SEMTUNE_INLINE explicit BatchTotals(void* memory) : terms_(static_cast<double*>(memory)) {}

  SEMTUNE_INLINE void add(const BatchPlace& place, reduction::PointTerms terms) {
    if (place.is_spare) terms.clear();
    if constexpr (!keeps_terms) return own_.add(terms);
    SEMTUNE_UNROLL
    for (int n = 0; n < reduction::count; ++n)
      term(n, place.q, place.in_batch) = reduction::signed_for(n, terms.of[n]);
  }

  // The whole block calls it.
  template <class Shared>
  SEMTUNE_INLINE void finish(const Arguments& arguments, Shared& shared) const {
    if constexpr (!keeps_terms || reduction::count == 0)
      return own_.finish(arguments, shared, false);
    block_barrier();
    SEMTUNE_ROLLED
    for (unsigned in_batch = thread_index(); in_batch < batch_elements; in_batch += threads) {
      const unsigned position = block_index() * batch_elements + in_batch;
      SEMTUNE_UNROLL
      for (int n = 0; n < reduction::count && position < arguments.count; ++n)
        accumulator::add(arguments.workspace(), n, position, total_of(n, in_batch));
    }
  }

 private:
  [[nodiscard]] SEMTUNE_INLINE double& term(int n, unsigned q, unsigned in_batch) const {
    return terms_[(n * element_points + q) * batch_elements + in_batch];
  }

  // The order is k, then i, then j.
  [[nodiscard]] SEMTUNE_INLINE double total_of(int n, unsigned in_batch) const {
    const reduction::Combine combine{n};
    double total = 0;
    for (int j = 0; j < (dim > 1 ? points_1d : 1); ++j) {
      double row = 0;
      for (int i = 0; i < points_1d; ++i) {
        double column = reduction::identity(n);
        for (int q = i + points_1d * j; q < element_points; q += plane_points)
          column = combine(column, term(n, q, in_batch));
        row = i == 0 ? column : combine(row, column);
      }
      total = j == 0 ? row : combine(total, row);
    }
    return total;
  }

  double* terms_;
  BlockTotals own_;
};
#endif

}  // namespace kernel
