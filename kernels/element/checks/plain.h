// Runs an operator's function and nothing else, for the plain loops that check a user's operator.
// A field's array holds a whole Field for each point, and an output's a whole Output, with the
// components interleaved. A reduction's holds a term for each point. Every output starts at what
// its array holds.
#pragma once

// The host puts values of its own after each table, to see whether the function reads them.
#define SEMTUNE_TABLES_STAY_IN_PLACE
#include "element/shape.h"
#include "pointwise/plain_arrays.h"

namespace kernel {

SEMTUNE_INLINE void evaluate_element(const Arguments& arguments, int member, int team) {
  const Pointwise evaluate(arguments, 0);
  SEMTUNE_ROLLED
  for (int q = member; q < element_points; q += team) {
    Coefficients coefficients;
    Point point;
    for_each_index(Count<0, inputs>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      if constexpr (n < field_arrays) {
        take_from(arguments.input(n).as(), q, point.parameter<first_input + n>());
      } else if constexpr (per_point(n)) {
        take_from(arguments.input(n).as(), q,
                  parameter_from<first_input + n>(coefficients.value[first_value_of<n>()]));
      }
    });
    for_each_index(Count<0, outputs>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      take_from(arguments.output(n).as(), q, point.parameter<n>());
    });
    evaluate.function_alone(location_of(q), coefficients, point);
    for_each_index(Count<0, outputs>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      give_to(arguments.output(n).as(), q, point.parameter<n>());
    });
  }
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* arguments, int64 /*begin*/, int64 /*end*/) {
  evaluate_element(*arguments, 0, 1);
}
#else
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  evaluate_element(arguments, thread_index(), threads);
}
#endif

}  // namespace kernel
