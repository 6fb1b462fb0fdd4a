// exchange: moves the nodes that other ranks share to and from a buffer, one per thread. Packing
// combines a node's points. Unpacking combines a node's places in the buffer, and then that with
// one value of the array. A target T < 0 says to replace value -1 - T instead.
#pragma once

#include "common/runs.h"
#include "numbering/sums.h"

// The operator's source, which defines kernel::op::combine and identity.
#include "operator.h"

namespace kernel {

SEMTUNE_INLINE void move_node(const Arguments& arguments, int64 n) {
  if (n >= arguments.count) return;
  const real total = arguments.indices(0)[2 * n] == no_point
                         ? op::identity()
                         : combined_over_node(arguments.indices(0), n, arguments.input(0),
                                              [](real a, real b) { return op::combine(a, b); });
  if constexpr (in_place(0)) {
    const int target = arguments.indices(1)[n];
    real& own = arguments.output(0)[target < 0 ? -1 - target : target];
    own = target < 0 ? total : op::combine(own, total);
  } else {
    arguments.output(0)[n] = total;
  }
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* arguments, int64 begin, int64 end) {
  for (int64 n = begin * SEMTUNE_KNOB_BLOCK; n < end * SEMTUNE_KNOB_BLOCK; ++n)
    move_node(*arguments, n);
}
#else
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  move_node(arguments, int64{block_index()} * threads + thread_index());
}
#endif

}  // namespace kernel
