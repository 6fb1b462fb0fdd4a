// For the families in which thread (i,j) of an element owns its k-column.
#pragma once

#include "element/gpu.h"

namespace kernel {

constexpr int elements_per_block = SEMTUNE_KNOB_EB;

SEMTUNE_INLINE bool is_spare_slot(const Arguments& arguments, int slot) {
  return elements_per_block > 1 &&
         block_index() * elements_per_block + slot >= static_cast<unsigned>(arguments.count);
}

SEMTUNE_INLINE unsigned position_of_slot(const Arguments& arguments, int slot) {
  return is_spare_slot(arguments, slot) ? static_cast<unsigned>(arguments.count) - 1
                                        : block_index() * elements_per_block + slot;
}

// Says which column of which element this thread owns.
struct Column {
  int slot;    // the element's place in its block
  int member;  // the thread's place in its element
  int i, j;
  bool is_spare;      // spare slots of the last block repeat the last element
  unsigned position;  // in the call
  Offset element;
  Offset first;  // the index of point (i,j,0)

  SEMTUNE_INLINE explicit Column(const Arguments& arguments)
      : slot(elements_per_block == 1 ? 0 : thread_index() / plane_points),
        member(thread_index() - slot * plane_points),
        i(member % lx),
        j(member / lx),
        is_spare(is_spare_slot(arguments, slot)),
        position(position_of_slot(arguments, slot)),
        element(element_at(arguments, position)),
        first(element * element_points + member) {}

  SEMTUNE_INLINE void read(const Arguments& arguments, int field, real (&values)[lx]) const {
    SEMTUNE_UNROLL
    for (int k = 0; k < lx; ++k) values[k] = field_value(arguments, field, first, k * plane_points);
  }

  SEMTUNE_INLINE void write(const Arguments& arguments, int output, int k, real value) const {
    store_output(arguments, output, first, k * plane_points, value, is_spare);
  }
};

}  // namespace kernel
