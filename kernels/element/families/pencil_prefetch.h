// The ways in which pencil asks the cache for what it will load later.
// On an H100, asking further ahead is slower, and for a light function so is `stage`.
// Asking for the next block's coefficients pays only where one block is resident.
#pragma once

#include "element/plane_prefetcher.h"

namespace kernel {

constexpr int portions = SEMTUNE_KNOB_PREFETCH;
constexpr int portion_planes = covering(points_1d, at_least_one(portions));

// Asks for the coefficients of the portion that starts at plane k.
SEMTUNE_INLINE void prefetch_portion(const Arguments& arguments, const Column& column, int k) {
  if (k >= points_1d) return;
  const int planes = k + portion_planes < points_1d ? portion_planes : points_1d - k;
  for_each_index(Count<field_arrays, inputs>{}, [&](auto index) {
    if constexpr (constexpr int n = decltype(index)::value; portions > 0 && per_point(n)) {
      Component<first_input + n>::prefetch(arguments, column.element * element_points,
                                           k * plane_points, planes * plane_points, column.member,
                                           plane_points);
    }
  });
}

// The next block can do nothing until its fields arrive.
SEMTUNE_INLINE_IF_USED void prefetch_for_successor(const Arguments& arguments,
                                                   const Column& column) {
  for_successor<elements_per_block>(arguments, column.position, [&](Offset successor) {
    if constexpr (inputs_on(Domain::mesh_node) != 0) {
      const int* const node_of_point = arguments.indices(SEMTUNE_ELEMENT_LIST);
      prefetch(reinterpret_cast<const real*>(node_of_point + successor * element_nodes),
               element_nodes * sizeof(int) / sizeof(real), column.member, plane_points);
    }
    for_each_field_array([&](auto array) {
      if constexpr (constexpr int n = decltype(array)::array; !per_mesh_node(n - first_input))
        Component<n>::prefetch(arguments, successor * element_nodes, 0, element_nodes,
                               column.member, plane_points);
    });
    PlanePrefetcher(arguments, successor, column.member).prefetch_planes<SEMTUNE_KNOB_HANDOVER>(0);
  });
}

}  // namespace kernel
