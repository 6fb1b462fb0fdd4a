// An element operator's reductions on the CPU, in the order that element/totals.h has for columns.
#pragma once

#include "element/shape.h"
#include "pointwise/accumulator.h"

namespace kernel {

// Keeps one thread's running results. They reach the workspace once, at the end of its elements.
class RangeTotals {
 public:
  SEMTUNE_INLINE RangeTotals() { clear_columns(); }

  SEMTUNE_INLINE void add(int column, const reduction::PointTerms& terms) {
    SEMTUNE_UNROLL
    for (int n = 0; n < reduction::count; ++n) {
      columns_[n][column] =
          reduction::Combine{n}(columns_[n][column], reduction::signed_for(n, terms.of[n]));
    }
  }

  SEMTUNE_INLINE void finish_element() {
    SEMTUNE_UNROLL
    for (int n = 0; n < reduction::count; ++n) {
      const double total = in_order(n, [&](int j) {
        return in_order(n, [&](int i) { return columns_[n][i + points_1d * j]; });
      });
      if (reduction::is_sum(n)) {
        accumulator::for_each_digit(total, [&](int word, uint64 part) { words_[n][word] += part; });
      } else if (const uint64 image = accumulator::ordered_image(total); image > words_[n][0]) {
        words_[n][0] = image;
      }
    }
    clear_columns();
  }

  SEMTUNE_INLINE void publish(const Arguments& arguments) const {
    for (int n = 0; n < reduction::count; ++n) {
      uint64* const shared = accumulator::of_reduction(arguments.workspace(), n).copy[0];
      for (int word = 0; word < accumulator::words; ++word) {
        if (words_[n][word] == 0) continue;
        (reduction::is_sum(n) ? atomic_add : atomic_max)(shared[word], words_[n][word]);
      }
    }
  }

 private:
  template <class Get>
  static SEMTUNE_INLINE double in_order(int n, const Get& get) {
    double total = get(0);
    for (int q = 1; q < points_1d; ++q) total = reduction::Combine{n}(total, get(q));
    return total;
  }

  SEMTUNE_INLINE void clear_columns() {
    for (int n = 0; n < reduction::count; ++n) {
      for (double& column : columns_[n]) column = reduction::identity(n);
    }
  }

  double columns_[at_least_one(reduction::count)][plane_points];
  uint64 words_[at_least_one(reduction::count)][accumulator::words] = {};
};

// Does the work of the second launch, if this is it. Returns whether the thread has no more to do.
SEMTUNE_INLINE bool finish_totals(const Arguments& arguments, bool has_block) {
  if constexpr (!has_workspace) return false;
  if (arguments.stage == 0) return arguments.count == 0;
  if (arguments.more_pieces != 0 || !has_block) return true;
  for (int n = 0; n < reduction::count; ++n) {
    const auto take = [&](int word) {
      return accumulator::take_word(arguments.workspace(), n, word);
    };
    reduction::write_result(arguments, n, accumulator::total(n, take));
  }
  return true;
}

}  // namespace kernel
