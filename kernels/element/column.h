// For the families in which thread (i,j) of an element owns its k-column.
#pragma once

#include "element/gpu.h"

namespace kernel {

constexpr int elements_per_block = SEMTUNE_KNOB_EB;

SEMTUNE_INLINE bool is_spare_place(const Arguments& arguments, int in_block) {
  return elements_per_block > 1 &&
         block_index() * elements_per_block + in_block >= static_cast<unsigned>(arguments.count);
}

SEMTUNE_INLINE unsigned position_of_place(const Arguments& arguments, int in_block) {
  return is_spare_place(arguments, in_block) ? static_cast<unsigned>(arguments.count) - 1
                                             : block_index() * elements_per_block + in_block;
}

// Says which column of which element this thread owns.
struct Column {
  int in_block;  // the element's place in its block
  int member;    // the thread's place in its element
  int i, j;
  bool is_spare;      // spare places of the last block repeat the last element
  unsigned position;  // in the call
  Offset element;
  Offset first;  // the index of point (i,j,0)

  SEMTUNE_INLINE explicit Column(const Arguments& arguments)
      : in_block(elements_per_block == 1 ? 0 : thread_index() / plane_points),
        member(thread_index() - in_block * plane_points),
        i(member % points_1d),
        j(member / points_1d),
        is_spare(is_spare_place(arguments, in_block)),
        position(position_of_place(arguments, in_block)),
        element(element_at(arguments, position)),
        first(element * element_points + member) {}

  SEMTUNE_INLINE void read(const Arguments& arguments, int field, real (&values)[points_1d]) const {
    SEMTUNE_UNROLL
    for (int k = 0; k < points_1d; ++k)
      values[k] = field_value(arguments, field, first, k * plane_points);
  }

  SEMTUNE_INLINE void write(const Arguments& arguments, int output, int k, real value) const {
    store_output(arguments, output, first, k * plane_points, value, is_spare);
  }
};

}  // namespace kernel
