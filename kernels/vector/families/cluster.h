// cluster: one result for each aligned run of values. A thread combines its own few neighbouring
// values, and then with the neighbouring threads. Every strategy follows the same tree.
#pragma once

#include "common/runs.h"

// The operator's source, which defines kernel::op::identity and kernel::op::combine.
#include "operator.h"

namespace kernel {

constexpr int width = SEMTUNE_CLUSTER;
constexpr int block_values = SEMTUNE_KNOB_BLOCK * SEMTUNE_KNOB_VALUES;

// Calls the operator's function on two values.
struct Combine {
  SEMTUNE_INLINE real operator()(real a, real b) const { return op::combine(a, b); }
};

template <int Length>
SEMTUNE_INLINE real combine_short(const Arguments& arguments, int64 first) {
  const auto value = [&](int n) {
    return first + n < arguments.count ? arguments.input(0)[first + n] : op::identity();
  };
  return tree<Length>(value, Combine{});
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  const int64 last = end * block_values < arguments.count ? end * block_values : arguments.count;
  SEMTUNE_VECTORISE
  for (int64 n = begin * block_values / width; n < last / width; ++n) {
    arguments.output(0)[n] =
        tree<width>([&](int q) { return arguments.input(0)[n * width + q]; }, Combine{});
  }
  if (begin < end && last % width != 0) {
    arguments.output(0)[last / width] = combine_short<width>(arguments, last / width * width);
  }
}
#else
constexpr ClusterLayout layout{threads, SEMTUNE_KNOB_VALUES, width, combined_lanes, sizeof(real)};
constexpr int run_length = layout.run_length;
constexpr int turns = SEMTUNE_KNOB_VALUES / run_length;

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
#if SEMTUNE_SHARED_BYTES > 0
  real* const shared = shared_memory<real[layout.values]>();
#else
  real* const shared = nullptr;
#endif
  using Values = Run<real, run_length>;
  const int64 start = int64{block_index()} * block_values;
  const auto first_of = [&](int turn) {
    return start + (turn * threads + thread_index()) * run_length;
  };
  real own[turns];
  if (arguments.input(0).is_aligned(sizeof(Values)) && start + block_values <= arguments.count) {
    SEMTUNE_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const auto run = arguments.input(0).read_run<Values>(first_of(turn));
      own[turn] = tree<run_length>([&](int n) { return run.value[n]; }, Combine{});
    }
  } else {
    SEMTUNE_UNROLL
    for (int turn = 0; turn < turns; ++turn)
      own[turn] = combine_short<run_length>(arguments, first_of(turn));
  }
  SEMTUNE_UNROLL
  for (int turn = 0; turn < turns; ++turn) {
    const real result =
        combine_cluster<width / run_length, combined_lanes>(own[turn], Combine{}, shared);
    const int64 first = first_of(turn);
    if (first % width == 0 && first < arguments.count) arguments.output(0)[first / width] = result;
  }
}
#endif

}  // namespace kernel
