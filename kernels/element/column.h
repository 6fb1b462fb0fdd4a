// For the families in which thread (i,j) of an element owns its k-column.
#pragma once

#include "element/shape.h"
#include "platform/block.h"

namespace kernel {

constexpr int elements_per_block = SEMTUNE_KNOB_EB;

// Says which column of which element this thread owns.
struct Column {
  int slot;    // the element's place in its block
  int member;  // the thread's place in its element
  int i, j;
  unsigned element;
  unsigned first;  // the index of point (i,j,0)

  // Spare slots of the last block repeat the last element, and store the same bits over it. A
  // guard around the stores would make LLVM sink the sums into it and keep their operands alive
  // across every barrier: 2.6 KB of scratch per thread for kstep at lx 8 on gfx90a.
  SEMTUNE_INLINE explicit Column(const Arguments& arguments)
      : slot(elements_per_block == 1 ? 0 : thread_index() / plane_points),
        member(thread_index() - slot * plane_points),
        i(member % lx),
        j(member / lx),
        element(lesser(block_index() * elements_per_block + slot,
                       static_cast<unsigned>(arguments.count) - 1)),
        first(element * element_points + member) {}

  SEMTUNE_INLINE void read(const real* array, real (&values)[lx]) const {
    SEMTUNE_UNROLL
    for (int k = 0; k < lx; ++k) values[k] = load(locate(array, first, k * plane_points));
  }

  SEMTUNE_INLINE void write(real* array, int k, real value) const {
    store(locate(array, first, k * plane_points), value);
  }

 private:
  static SEMTUNE_INLINE unsigned lesser(unsigned a, unsigned b) { return a < b ? a : b; }
};

}  // namespace kernel
