// What the vector families keep in shared memory.
#pragma once

#include "with_host/array_spec.h"
#include "with_host/numbers.h"

namespace kernel {

constexpr int widest_access = 16;  // bytes

// A cluster that is wider than the lanes which combine it needs a value for each thread.
struct ClusterLayout {
  int run_length, values;
  constexpr ClusterLayout(int threads, int thread_values, int width, int lanes, int real_bytes)
      : run_length(lesser(lesser(thread_values, width), widest_access / real_bytes)),
        values(width / run_length > lanes ? threads : 0) {}
};

// reduce has a double for each thread, and one that says whether the block is the last.
constexpr int reduce_doubles(int threads) { return threads + 1; }

// In list_reduce a team of threads shares out the running sums, and each has a double for its own.
constexpr int list_team = 16;
constexpr int sums_per_thread = max_listed_vectors / list_team;

}  // namespace kernel
