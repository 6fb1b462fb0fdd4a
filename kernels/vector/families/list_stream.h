// list_stream: each listed vector adds a term to the output, in the order of the list. The first
// input has a coefficient for each.
#pragma once

#include "vector/list.h"

namespace kernel {

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void semtune_kernel(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  real* const output = arguments.output[0];
  const int64 stretches = (arguments.count + stretch_values - 1) / stretch_values;
  for (int64 n = stretches * begin / arguments.blocks; n < stretches * end / arguments.blocks;
       ++n) {
    const int64 last = n + 1 < stretches ? (n + 1) * stretch_values : arguments.count;
    for (int k = 0; k < list_length(arguments); ++k) {
      const real coefficient = arguments.input[0][k];
      const real* const vector = listed_vector(arguments, k);
      SEMTUNE_VECTORISE
      for (int64 q = n * stretch_values; q < last; ++q)
        output[q] = op::add_term(output[q], coefficient, vector[q]);
    }
  }
}
#else
SEMTUNE_KERNEL void semtune_kernel(const Arguments arguments) {
  for_each_share(arguments, [&](const auto& share) {
    real output[thread_values];
    share.read(arguments.output[0], output);
    share.for_each_vector(arguments, [&](int k, const real* values) {
      const real coefficient = arguments.input[0][k];
      SEMTUNE_UNROLL
      for (int n = 0; n < thread_values; ++n)
        output[n] = op::add_term(output[n], coefficient, values[n]);
    });
    SEMTUNE_UNROLL
    for (int n = 0; n < thread_values; ++n) {
      if (share.has(n)) arguments.output[0][share.first + n * threads] = output[n];
    }
  });
}
#endif

}  // namespace kernel
