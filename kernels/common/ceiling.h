// The streaming ceiling: reads each large input once, writes each large output once, and does
// almost nothing else. Its `count` is in values of the largest array, and its arrays are aligned.
#pragma once

#include "common/runs.h"

namespace kernel {

constexpr int run_length = SEMTUNE_KNOB_BYTES / sizeof(real);

// The values that an array has for every `largest` of the count. The outputs come first.
constexpr int64 largest = SEMTUNE_LARGEST;
constexpr int64 share_of(int array) {
  constexpr int shares[] = {SEMTUNE_SHARES};
  return shares[array];
}

// A smaller array is moved by only some of the runs, which are spread evenly.
template <int Number, int Length, class Move>
SEMTUNE_INLINE void if_moved(int64 first, const Move& move) {
  constexpr int64 share = share_of(Number);
  if constexpr (share == largest) {
    move(first);
  } else if constexpr (share > 0) {
    const uint64 done = uint64(first) / Length * share;
    if (done % largest + share >= largest) move(done / largest * Length);
  }
}

template <int Length>
SEMTUNE_INLINE void stream(const Arguments& arguments, int64 first) {
  using Values = Run<real, Length>;
  Values loaded[outputs + inputs] = {};
  for_each_index(Count<0, outputs + inputs>{}, [&](auto index) {
    constexpr int n = decltype(index)::value;
    if constexpr (n >= outputs) {
      if_moved<n, Length>(first, [&](int64 q) {
        loaded[n] = arguments.input(n - outputs).template read_run<Values>(q);
      });
    } else if constexpr (in_place(n)) {
      if_moved<n, Length>(
          first, [&](int64 q) { loaded[n] = arguments.output(n).template read_run<Values>(q); });
    }
  });
  Values sum{};
  // It subtracts, since storing just what was loaded would be left out altogether.
  const auto take = [&](const Values term) {
    SEMTUNE_UNROLL
    for (int q = 0; q < Length; ++q) sum.value[q] -= term.value[q];
  };
  SEMTUNE_UNROLL
  for (const Values& term : loaded) take(term);
#if SEMTUNE_HAS_LIST
  const int length = arguments.list_length();
  for (int k = 0; k < length; ++k) take(arguments.listed_vector(k).read_run<Values>(first));
#endif
  bool stored = false;
  for_each_index(Count<0, outputs>{}, [&](auto index) {
    constexpr int n = decltype(index)::value;
    if_moved<n, Length>(first, [&](int64 q) {
      arguments.output(n).write_run(q, sum);
      stored = true;
    });
  });
  if (stored) return;
  // A cluster writes once. Any other run that gets here never does, but the compiler cannot know
  // that.
  const real all =
      tree<Length>([&](int q) { return sum.value[q]; }, [](real a, real b) { return a + b; });
  if (all == real(1e30)) arguments.output(0)[0] = all;
#if SEMTUNE_POINTS_PER_RESULT > 0
  SEMTUNE_UNROLL
  for (int q = 0; q < Length; q += SEMTUNE_POINTS_PER_RESULT) {
    if ((first + q) % SEMTUNE_POINTS_PER_RESULT == 0)
      arguments.output(0)[(first + q) / SEMTUNE_POINTS_PER_RESULT] = all;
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
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  for (int64 run = begin; run < end; ++run) {
    if constexpr (SEMTUNE_KNOB_PREFETCH == 1) {
      constexpr int ahead = 128;
      SEMTUNE_UNROLL
      for (int n = 0; n < inputs; ++n) {
        if (share_of(outputs + n) != largest) continue;
        arguments.input(n).from(run * run_length + ahead).prefetch(run_length, 0, 1);
      }
    }
    stream_run(arguments, run);
  }
}
#else
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  stream_run(arguments, int64{block_index()} * threads + thread_index());
}
#endif

}  // namespace kernel
