// What the element families of GPUs share.
#pragma once

#include "element/totals.h"

namespace kernel {

// Stores one value of an output. Spare threads repeat the last element, and may store the same bits
// over it, but must not add to an array again. A bare guard would make LLVM sink the sums into it
// and keep their operands alive across every barrier: 2.6 KB of scratch per thread for kstep at lx
// 8 on gfx90a.
SEMTUNE_INLINE void store_output(const Arguments& arguments, int output, Offset first, int step,
                                 real value, bool is_spare = false) {
  if (adds_to_array(output)) {
    finish_here(value);
    if (is_spare) return;
  }
  write_output(arguments, output, first, step, value);
}

}  // namespace kernel
