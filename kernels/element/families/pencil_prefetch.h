// The ways in which pencil asks the cache for what it will load later.
// On an H100, asking further ahead is slower, and so are asynchronous copies through shared memory.
// Asking for the next block's coefficients pays only where one block is resident.
#pragma once

#include "element/plane_prefetcher.h"

namespace kernel {

constexpr int portions = SEMTUNE_KNOB_PREFETCH;
constexpr int portion_planes = covering(points_1d, at_least_one(portions));

// Asks for the coefficients of the portion that starts at plane k.
SEMTUNE_INLINE void prefetch_portion(const Arguments& arguments, const Column& column, int k) {
  if (portions == 0 || k >= points_1d) return;
  const int planes = k + portion_planes < points_1d ? portion_planes : points_1d - k;
  SEMTUNE_UNROLL
  for (int n = fields; n < inputs; ++n) {
    if (!per_point(n)) continue;
    arguments.input(n)
        .from(column.element * element_points)
        .from(k * plane_points)
        .prefetch(planes * plane_points, column.member, plane_points);
  }
}

// The next block can do nothing until its fields arrive.
SEMTUNE_INLINE void prefetch_for_successor(const Arguments& arguments, const Column& column) {
  for_successor<elements_per_block>(arguments, column.position, [&](Offset successor) {
    if constexpr (inputs_on<Domain::mesh_node> != 0) {
      prefetch(reinterpret_cast<const real*>(node_of_point(arguments) + successor * element_nodes),
               element_nodes * sizeof(int) / sizeof(real), column.member, plane_points);
    }
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      if (per_mesh_node(n)) continue;
      arguments.input(n)
          .from(successor * element_nodes)
          .prefetch(element_nodes, column.member, plane_points);
    }
    PlanePrefetcher(arguments, successor, column.member).prefetch_planes<SEMTUNE_KNOB_HANDOVER>(0);
  });
}

}  // namespace kernel
