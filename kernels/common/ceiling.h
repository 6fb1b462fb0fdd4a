// The streaming ceiling: reads each large input once, writes each large output once, and does
// almost nothing else. Its `count` is in points, and its arrays are aligned.
#pragma once

#include "common/runs.h"
#include "platform/bits.h"
#include "platform/memory.h"

namespace kernel {

constexpr int run_length = SEMTUNE_KNOB_BYTES / sizeof(real);

template <int Length>
SEMTUNE_INLINE void stream(const Arguments& arguments, int64 first) {
  using Values = Run<real, Length>;
  Values sum{};
  // It subtracts, since storing just what was loaded would be left out altogether.
  const auto take = [&](const real* array) {
    const Values term = *reinterpret_cast<const Values*>(array + first);
    SEMTUNE_UNROLL
    for (int q = 0; q < Length; ++q) sum.value[q] -= term.value[q];
  };
  SEMTUNE_UNROLL
  for (int n = 0; n < outputs; ++n) {
    if (in_place(n)) take(arguments.output[n]);
  }
  SEMTUNE_UNROLL
  for (int n = 0; n < inputs; ++n) {
    if (per_point(n)) take(arguments.input[n]);
  }
#if SEMTUNE_HAS_LIST
  const auto* const list = reinterpret_cast<const real* const*>(arguments.input[inputs - 2]);
  const int length = static_cast<int>(with_bits_of<double>(arguments.input[inputs - 1]));
  for (int k = 0; k < length; ++k) take(in_global_memory(list[k]));
#endif
  if constexpr (SEMTUNE_POINT_OUTPUTS != 0) {
    SEMTUNE_UNROLL
    for (int n = 0; n < outputs; ++n) {
      if (bit(SEMTUNE_POINT_OUTPUTS, n))
        *reinterpret_cast<Values*>(arguments.output[n] + first) = sum;
    }
    return;
  }
  // A cluster writes once. A reduction never does, but the compiler cannot know that.
  const real all =
      tree<Length>([&](int q) { return sum.value[q]; }, [](real a, real b) { return a + b; });
  if (all == real(1e30)) *arguments.output[0] = all;
#if SEMTUNE_POINTS_PER_RESULT > 0
  SEMTUNE_UNROLL
  for (int q = 0; q < Length; q += SEMTUNE_POINTS_PER_RESULT) {
    if ((first + q) % SEMTUNE_POINTS_PER_RESULT == 0)
      arguments.output[0][(first + q) / SEMTUNE_POINTS_PER_RESULT] = all;
  }
#endif
}

SEMTUNE_INLINE void stream_run(const Arguments& arguments, int64 run) {
  const int64 first = run * run_length;
  if (first + run_length <= arguments.count) {
    stream<run_length>(arguments, first);
  } else {
    SEMTUNE_ROLLED
    for (int64 q = first; q < arguments.count; ++q) stream<1>(arguments, q);
  }
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void semtune_kernel(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  for (int64 run = begin; run < end; ++run) {
    if constexpr (SEMTUNE_KNOB_PREFETCH == 1) {
      constexpr int ahead = 128;
      SEMTUNE_UNROLL
      for (int n = 0; n < inputs; ++n) {
        if (!per_point(n)) continue;
        prefetch(arguments.input[n] + run * run_length + ahead, run_length, 0, 1);
      }
    }
    stream_run(arguments, run);
  }
}
#else
SEMTUNE_KERNEL void semtune_kernel(const Arguments arguments) {
  stream_run(arguments, int64{block_index()} * threads + thread_index());
}
#endif

}  // namespace kernel
