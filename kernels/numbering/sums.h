// Adds up the values of a node's points. src/kinds/numbering/tables.hpp describes the table.
#pragma once

#include "common/arrays.h"

namespace kernel {

constexpr int no_point = -1;

// Sums in two steps, so that a thread can have the loads of several nodes under way together. A
// point that is missing counts as -0, since adding that changes no bit.
class NodeSum {
 public:
  SEMTUNE_INLINE void start(const int* table, int64 node, InputArray values) {
    const IndexRun<2> entry = load_indices<2>(table + 2 * node);
    more_ = entry.value[1];
    first_ = values[entry.value[0]];
    second_ = more_ >= 0 ? values[more_] : -real(0);
  }

  SEMTUNE_INLINE real finish(const int* table, InputArray values) const {
    real sum = first_ + second_;
    SEMTUNE_ROLLED
    for (int next = more_; next < no_point;) {
      const IndexRun<4> chunk = load_indices<4>(table - int64{4} * (next + 2));
      real terms[3];
      SEMTUNE_UNROLL
      for (int n = 0; n < 3; ++n)
        terms[n] = chunk.value[n] >= 0 ? values[chunk.value[n]] : -real(0);
      sum = ((sum + terms[0]) + terms[1]) + terms[2];
      next = chunk.value[3];
    }
    return sum;
  }

 private:
  real first_;
  real second_;
  int more_;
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
