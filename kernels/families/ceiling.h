// The streaming ceiling: reads each per-point input once, writes each output once, and does almost
// nothing else. Its `count` is in points, and its arrays are aligned.
#pragma once

#include "platform/memory.h"
#if defined(SEMTUNE_CPU)
#include "platform/vector.h"
#else
#include "platform/block.h"
#endif

namespace kernel {

constexpr int run_length = SEMTUNE_KNOB_BYTES / sizeof(real);

template <int Length>
struct alignas(Length * sizeof(real)) Values {
  real value[Length];
};

template <int Length>
SEMTUNE_INLINE void stream(const Arguments& arguments, int64 first) {
  Values<Length> sum{};
  SEMTUNE_UNROLL
  for (int n = 0; n < inputs; ++n) {
    if (((SEMTUNE_POINT_INPUTS >> n) & 1) == 0) continue;
    const auto term = *reinterpret_cast<const Values<Length>*>(arguments.input[n] + first);
    SEMTUNE_UNROLL
    for (int q = 0; q < Length; ++q) sum.value[q] += term.value[q];
  }
  SEMTUNE_UNROLL
  for (real* output : arguments.output) *reinterpret_cast<Values<Length>*>(output + first) = sum;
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
        if (((SEMTUNE_POINT_INPUTS >> n) & 1) == 0) continue;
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
