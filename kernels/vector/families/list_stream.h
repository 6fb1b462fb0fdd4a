// list_stream: each listed vector adds a term to the output, in the order of the list. The first
// input has a coefficient for each. The output may be among the vectors, since a stretch of it is
// stored only after all their terms.
#pragma once

#include "platform/fault.h"
#include "vector/list.h"

namespace kernel {

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  const OutputArray output = arguments.output(0);
  const int64 stretches = (arguments.count + stretch_values - 1) / stretch_values;
  for (int64 n = stretches * begin / arguments.blocks; n < stretches * end / arguments.blocks;
       ++n) {
    const int64 first = n * stretch_values;
    const int64 length = n + 1 < stretches ? stretch_values : arguments.count - first;
    real sums[stretch_values];
    for (int64 q = 0; q < length; ++q) sums[q] = output[first + q];
    for (int k = 0; k < arguments.list_length(); ++k) {
      const real coefficient = arguments.input(0)[k];
      const InputArray vector = arguments.listed_vector(k).from(first);
      SEMTUNE_VECTORISE
      for (int64 q = 0; q < length; ++q) sums[q] = op::add_term(sums[q], coefficient, vector[q]);
    }
    for (int64 q = 0; q < length; ++q) output[first + q] = sums[q];
  }
}
#else
// A vector that overlaps the output, but does not start with it, would be read while another thread
// writes it.
SEMTUNE_INLINE void check_vector(const Arguments& arguments, int k) {
  const uint64 output = arguments.output(0).address();
  const uint64 vector = arguments.listed_vector(k).address();
  const uint64 distance = vector > output ? vector - output : output - vector;
  if (distance != 0 && distance < arguments.count * sizeof(real))
    report_fault(arguments, Fault::vector_overlaps, k);
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  SEMTUNE_ROLLED
  for (int k = thread_index(); block_index() == 0 && k < arguments.list_length(); k += threads)
    check_vector(arguments, k);
  for_each_share(arguments, [&](const auto& share) {
    real output[thread_values];
    share.read(arguments.output(0), output);
    share.for_each_vector(arguments, [&](int k, const real* values) {
      const real coefficient = arguments.input(0)[k];
      SEMTUNE_UNROLL
      for (int n = 0; n < thread_values; ++n)
        output[n] = op::add_term(output[n], coefficient, values[n]);
    });
    SEMTUNE_UNROLL
    for (int n = 0; n < thread_values; ++n) {
      if (share.has(n)) arguments.output(0)[share.first + n * threads] = output[n];
    }
  });
}
#endif

}  // namespace kernel
