// Adds up the values of a node's points. src/kinds/numbering/tables.hpp describes the table.
#pragma once

#include "common/arrays.h"

namespace kernel {

constexpr int no_point = -1;

// Sums `Width` components in two steps, so that a thread can have the loads of several nodes under
// way together. value(point, component) loads one. A point that is missing counts as -0, since
// adding that changes no bit, but a node with no point gets 0.
template <int Width>
class NodeSum {
 public:
  template <class Value>
  SEMTUNE_INLINE void start(const int* table, int64 node, const Value& value) {
    entry_ = load_indices<2>(table + 2 * node);
    SEMTUNE_UNROLL
    for (int c = 0; c < Width; ++c) {
      sum_[c] = entry_.value[0] >= 0 ? value(entry_.value[0], c) : 0;
      second_[c] = entry_.value[1] >= 0 ? value(entry_.value[1], c) : -real(0);
    }
  }

  template <class Value>
  SEMTUNE_INLINE void finish(const int* table, const Value& value) {
    SEMTUNE_UNROLL
    for (int c = 0; c < Width; ++c) sum_[c] += second_[c];
    SEMTUNE_ROLLED
    for (int next = entry_.value[1]; next < no_point;) {
      const IndexRun<4> chunk = load_indices<4>(table - int64{4} * (next + 2));
      SEMTUNE_UNROLL
      for (int c = 0; c < Width; ++c) {
        real terms[3];
        SEMTUNE_UNROLL
        for (int n = 0; n < 3; ++n)
          terms[n] = chunk.value[n] >= 0 ? value(chunk.value[n], c) : -real(0);
        sum_[c] = ((sum_[c] + terms[0]) + terms[1]) + terms[2];
      }
      next = chunk.value[3];
    }
  }

  SEMTUNE_INLINE real operator[](int component) const { return sum_[component]; }

 private:
  IndexRun<2> entry_;
  real sum_[Width];
  real second_[Width];
};

// Takes one node's values in the same order, for any way to combine two.
template <class Combine>
SEMTUNE_INLINE real combined_over_node(const int* table, int64 node, InputArray values,
                                       const Combine& combine) {
  const IndexRun<2> entry = load_indices<2>(table + 2 * node);
  real total = values[entry.value[0]];
  if (entry.value[1] >= 0) return combine(total, values[entry.value[1]]);
  SEMTUNE_ROLLED
  for (int next = entry.value[1]; next < no_point;) {
    const IndexRun<4> chunk = load_indices<4>(table - int64{4} * (next + 2));
    SEMTUNE_UNROLL
    for (int n = 0; n < 3; ++n) {
      if (chunk.value[n] >= 0) total = combine(total, values[chunk.value[n]]);
    }
    next = chunk.value[3];
  }
  return total;
}

}  // namespace kernel
