// Runs a vector kernel's function and nothing else, for the plain loops that check a user's kernel.
// A reduction's array holds a term for each value. Every output starts at what its array holds.
#pragma once

// The host puts values of its own after each table, to see whether the function reads them.
#define SEMTUNE_TABLES_STAY_IN_PLACE

#include "pointwise/plain_arrays.h"
#include "vector/function.h"

namespace kernel {

SEMTUNE_INLINE void evaluate_values(const Arguments& arguments, int member, int team) {
  const Pointwise function(arguments);
  SEMTUNE_ROLLED
  for (int q = member; q < arguments.count; q += team) {
    Place<real> place{};
    for_each_index(Count<0, outputs>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      take_from(arguments.output(n).as(), q, place.parameter<n>());
    });
    for_each_index(Count<0, inputs>{}, [&](auto index) {
      if constexpr (constexpr int n = decltype(index)::value; per_point(n))
        take_from(arguments.input(n).as(), q,
                  parameter_from<first_input + n>(place.input[first_value_of<n>()]));
    });
    function(place);
    for_each_index(Count<0, outputs>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      give_to(arguments.output(n).as(), q, place.parameter<n>());
    });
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
