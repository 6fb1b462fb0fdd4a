// Runs an operator's function and nothing else, for the plain loops that check a user's operator.
// A field's array holds a whole Field for each point, and an output's a whole Output. A
// reduction's holds a term for each point. Every output starts at what its array holds.
#pragma once

// The host puts values of its own after each table, to see whether the function reads them.
#define SEMTUNE_TABLES_STAY_IN_PLACE

#include "element/shape.h"

namespace kernel {

SEMTUNE_INLINE void evaluate_element(const Arguments& arguments, int member, int team) {
  const Pointwise evaluate(arguments, 0);
  SEMTUNE_ROLLED
  for (int q = member; q < element_points; q += team) {
    Coefficients coefficients;
    for (int n = fields; n < inputs; ++n) {
      if (per_point(n)) coefficients.value[n] = arguments.input(n)[q];
    }
    Point point;
    for (int n = 0; n < fields; ++n) point.field[n] = arguments.input(n).as<const Field>()[q];
    for (int n = 0, reduced = 0; n < outputs; ++n) {
      if (reduction::is_one(n)) {
        point.terms.of[reduced++] = arguments.output(n).as<const double>()[q];
      } else {
        point.output[n - reduced] = arguments.output(n).as<const Output>()[q];
      }
    }
    evaluate.function_alone(location_of(q % points_1d, q / points_1d % points_1d, q / plane_points),
                            coefficients, point);
    for (int n = 0, reduced = 0; n < outputs; ++n) {
      if (reduction::is_one(n)) {
        arguments.output(n).as<double>()[q] = point.terms.of[reduced++];
      } else {
        arguments.output(n).as<Output>()[q] = point.output[n - reduced];
      }
    }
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
