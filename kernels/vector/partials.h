// The second stage of a vector kernel's reductions, in which the blocks' partial results meet.
#pragma once

#include "common/runs.h"

namespace kernel {

constexpr int block = SEMTUNE_KNOB_BLOCK;

// Lays out the workspace, whose size is in src/kinds/vector/problem.cpp. Every kernel leaves it all
// zeros, so plans of any kind can share one.
struct Workspace {
  unsigned finished;
  double partial[1];  // of each block, for one result after another
};

SEMTUNE_INLINE Workspace& workspace_of(const Arguments& arguments) {
  return *static_cast<Workspace*>(arguments.workspace());
}

// They are volatile, so that no cache between the blocks keeps a stale value.
SEMTUNE_INLINE volatile double* partials_of(const Arguments& arguments, int result) {
  return static_cast<double*>(workspace_of(arguments).partial) + result * arguments.blocks;
}

#if defined(SEMTUNE_CPU)
// This follows the order of `tree`, and overwrites the values.
template <int Length, class Combine>
SEMTUNE_INLINE double fold(double* values, const Combine& combine) {
  for (int left = Length / 2; left > 0; left /= 2) {
    for (int n = 0; n < left; ++n) values[n] = combine(values[2 * n], values[2 * n + 1]);
  }
  return values[0];
}

template <class Combine>
SEMTUNE_INLINE double take_total(const Arguments& arguments, int result, double identity,
                                 const Combine& combine) {
  volatile double* const partial = partials_of(arguments, result);
  double row[block];
  for (double& value : row) value = identity;
  for (int n = 0; n < arguments.blocks; ++n) {
    row[n % block] = combine(row[n % block], partial[n]);
    partial[n] = 0;
  }
  return fold<block>(row, combine);
}
#else
// Combines the blocks' partial results, and clears them. The whole block calls it, and `shared` has
// one value for each thread.
template <class Combine>
SEMTUNE_INLINE double take_total(const Arguments& arguments, int result, double identity,
                                 const Combine& combine, double* shared) {
  // Loading a few at a time keeps their latencies from adding up.
  constexpr int batch = 8;
  volatile double* const partial = partials_of(arguments, result);
  double total = identity;
  SEMTUNE_ROLLED
  for (int first = thread_index(); first < arguments.blocks; first += batch * threads) {
    const auto exists = [&](int n) { return first + n * threads < arguments.blocks; };
    double loaded[batch];
    SEMTUNE_UNROLL
    for (int n = 0; n < batch; ++n) {
      loaded[n] = identity;
      if (exists(n)) loaded[n] = partial[first + n * threads];
    }
    SEMTUNE_UNROLL
    for (int n = 0; n < batch; ++n) {
      total = combine(total, loaded[n]);
      if (exists(n)) partial[first + n * threads] = 0;
    }
  }
  return combine_cluster<threads, combined_lanes>(total, combine, shared);
}
#endif

}  // namespace kernel
