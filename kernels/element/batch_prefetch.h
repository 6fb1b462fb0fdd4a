// What a block with a batch of elements asks of a GPU's cache.
#pragma once

#include "element/shape.h"

namespace kernel {

// A block can do nothing until it has its nodes' numbers, and then their values. So it asks the
// cache for the numbers of the batch that will take its place.
SEMTUNE_INLINE void prefetch_for_successor(const Arguments& arguments) {
  for_each_field_array([&](auto array) {
    constexpr int n = decltype(array)::array;
    if constexpr (n - first_input == place_of_bit(inputs_on(Domain::mesh_node), 0) &&
                  !SEMTUNE_ELEMENT_LIST) {
      constexpr int nodes = points_in(Slots<n>::side);
      const int* const table = arguments.indices(Index<array_specs[n].index_array>::value);
      for_successor<SEMTUNE_KNOB_EB>(
          arguments, (block_index() + 1) * SEMTUNE_KNOB_EB, [&](Offset end) {
            prefetch(reinterpret_cast<const real*>(table + (end - SEMTUNE_KNOB_EB) * nodes),
                     SEMTUNE_KNOB_EB * nodes * sizeof(int) / sizeof(real), thread_index(), threads);
          });
    }
  });
}

// This takes no registers, as loading ahead does.
SEMTUNE_INLINE void prefetch_coefficients(const Arguments& arguments) {
  if (SEMTUNE_ELEMENT_LIST || (block_index() + 1) * SEMTUNE_KNOB_EB > arguments.count) return;
  constexpr int points = SEMTUNE_KNOB_EB * element_points;
  for_each_index(Count<field_arrays, inputs>{}, [&](auto index) {
    if constexpr (constexpr int n = decltype(index)::value; per_point(n))
      Component<first_input + n>::template prefetch<true>(arguments, block_index() * points, 0,
                                                          points, thread_index(), threads);
  });
}

}  // namespace kernel
