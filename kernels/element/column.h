// For the families in which thread (i,j) of an element owns its k-column.
#pragma once

#include "element/gpu.h"

namespace kernel {

constexpr int elements_per_block = SEMTUNE_KNOB_EB;

// Says which column of which element this thread owns.
struct Column {
  int slot;    // the element's place in its block
  int member;  // the thread's place in its element
  int i, j;
  unsigned element;
  unsigned first;  // the index of point (i,j,0)
  bool is_spare;   // spare slots of the last block repeat the last element

  SEMTUNE_INLINE explicit Column(const Arguments& arguments)
      : slot(elements_per_block == 1 ? 0 : thread_index() / plane_points),
        member(thread_index() - slot * plane_points),
        i(member % lx),
        j(member / lx),
        element(lesser(block_index() * elements_per_block + slot,
                       static_cast<unsigned>(arguments.count) - 1)),
        first(element * element_points + member),
        is_spare(elements_per_block > 1 && block_index() * elements_per_block + slot != element) {}

  SEMTUNE_INLINE void read(const real* array, real (&values)[lx]) const {
    SEMTUNE_UNROLL
    for (int k = 0; k < lx; ++k) values[k] = load(locate(array, first, k * plane_points));
  }

  SEMTUNE_INLINE void write(const Arguments& arguments, int output, int k, real value) const {
    store_output(arguments, output, first, k * plane_points, value, is_spare);
  }

 private:
  static SEMTUNE_INLINE unsigned lesser(unsigned a, unsigned b) { return a < b ? a : b; }
};

}  // namespace kernel
