// The ways in which pencil asks the cache for what it will load later.
// On an H100, asking further ahead is slower, and so are asynchronous copies through shared memory.
// Asking for the next block's coefficients pays only where one block is resident.
#pragma once

#include "element/plane_prefetcher.h"

namespace kernel {

constexpr int portions = SEMTUNE_KNOB_PREFETCH;
constexpr int portion_planes = (lx + at_least_one(portions) - 1) / at_least_one(portions);

// Asks for the coefficients of the portion that starts at plane k.
SEMTUNE_INLINE void prefetch_portion(const Arguments& arguments, const Column& column, int k) {
  if (portions == 0 || k >= lx) return;
  const int planes = k + portion_planes < lx ? portion_planes : lx - k;
  SEMTUNE_UNROLL
  for (int n = fields; n < inputs; ++n) {
    if (!per_point(n)) continue;
    prefetch(arguments.input[n] + column.element * element_points + k * plane_points,
             planes * plane_points, column.member, plane_points);
  }
}

// Blocks start in order, so the one that takes this one's place is about a full GPU further on.
// It can do nothing until its fields arrive, and they can be on their way while this one finishes.
SEMTUNE_INLINE void prefetch_for_successor(const Arguments& arguments, const Column& column) {
  constexpr int resident = at_least_one(SEMTUNE_KNOB_OCCUPANCY) * elements_per_block;
  const unsigned position = column.position + arguments.compute_units * resident;
  if (position >= arguments.count) return;
  const Offset successor = element_at(arguments, position);
  if constexpr (SEMTUNE_NODE_INPUTS != 0) {
    prefetch(reinterpret_cast<const real*>(node_of_point(arguments) + successor * element_nodes),
             element_nodes * sizeof(int) / sizeof(real), column.member, plane_points);
  }
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) {
    if (per_node(n)) continue;
    prefetch(arguments.input[n] + successor * element_nodes, element_nodes, column.member,
             plane_points);
  }
  if constexpr (SEMTUNE_KNOB_HANDOVER > 0) {
    const PlanePrefetcher coefficients(arguments, successor, column.member);
    SEMTUNE_UNROLL
    for (int k = 0; k < SEMTUNE_KNOB_HANDOVER; ++k) coefficients.prefetch_plane(k);
  }
}

}  // namespace kernel
