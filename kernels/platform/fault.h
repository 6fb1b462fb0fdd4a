// Tells the host of bad values that only a kernel can see. src/device/fault_flag.cpp has the words.
#pragma once

#include "common/arrays.h"

namespace kernel {

enum class Fault : unsigned char {
  element_out_of_range = 1,
  element_repeated,
  element_inverted,
  vector_overlaps
};

#if SEMTUNE_REPORTS_FAULTS
// It is one word, so that several threads cannot leave a mixture of their reports.
SEMTUNE_INLINE void report_fault(const Arguments& arguments, Fault fault, unsigned value) {
  if (arguments.fault == nullptr) return;
  *in_global_memory(arguments.fault) = static_cast<uint64>(fault) << 32U | value;
}
#endif

}  // namespace kernel
