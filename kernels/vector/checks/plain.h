// Runs a vector kernel's function and nothing else, for the plain loops that check a user's kernel.
// A reduction's array holds a term for each value. Every output starts at what its array holds.
#pragma once

// The host puts values of its own after each table, to see whether the function reads them.
#define SEMTUNE_TABLES_STAY_IN_PLACE

#include "vector/function.h"

namespace kernel {

SEMTUNE_INLINE void evaluate_values(const Arguments& arguments, int member, int team) {
  const Pointwise function(arguments);
  SEMTUNE_ROLLED
  for (int q = member; q < arguments.count; q += team) {
    Place<real> place{};
    for (int n = 0, reduced = 0; n < outputs; ++n) {
      if (reduction::is_one(n)) {
        place.terms.of[reduced++] = arguments.output(n).as<const double>()[q];
      } else {
        place.output[n] = arguments.output(n)[q];
      }
    }
    for (int n = 0; n < inputs; ++n) {
      if (per_point(n)) place.input[n] = arguments.input(n)[q];
    }
    function(place);
    for (int n = 0, reduced = 0; n < outputs; ++n) {
      if (reduction::is_one(n)) {
        arguments.output(n).as<double>()[q] = place.terms.of[reduced++];
      } else {
        arguments.output(n)[q] = place.output[n];
      }
    }
  }
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* arguments, int64 /*begin*/, int64 /*end*/) {
  evaluate_values(*arguments, 0, 1);
}
#else
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  evaluate_values(arguments, thread_index(), threads);
}
#endif

}  // namespace kernel
