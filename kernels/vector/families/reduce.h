// reduce: a sum in two stages, with no floating-point atomics. Blocks take stretches in turn. A
// block has a row of running sums, into which a stretch goes row by row; a tree over that row is
// its partial result; and one more row and tree add those up. So the bits depend on the block, the
// values per thread and the number of blocks, and on nothing else: not alignment, wave size or
// vendor.
#pragma once

#include "common/runs.h"

// The operator's source, which defines kernel::op::accumulate.
#include "operator.h"

namespace kernel {

constexpr int block = SEMTUNE_KNOB_BLOCK;
constexpr int run_length = lesser(SEMTUNE_KNOB_VALUES, widest_access / sizeof(real));
constexpr int row = block * run_length;
constexpr int rows = SEMTUNE_KNOB_VALUES / run_length;
constexpr int block_values = rows * row;

// src/kinds/vector/problem.cpp has its size.
struct Workspace {
  unsigned finished;
  double partial[1];
};

SEMTUNE_INLINE Workspace& workspace_of(const Arguments& arguments) {
  return *reinterpret_cast<Workspace*>(arguments.output[1]);
}
SEMTUNE_INLINE double& result_of(const Arguments& arguments) {
  return *reinterpret_cast<double*>(arguments.output[0]);
}

// Adds two partial sums.
struct Plus {
  SEMTUNE_INLINE double operator()(double a, double b) const { return a + b; }
};

template <int... N>
SEMTUNE_INLINE void add_value(double& sum, const Arguments& arguments, int64 q,
                              Indices<N...> /*inputs*/) {
  sum = op::accumulate(sum, arguments.input[N][q]...);
}

#if defined(SEMTUNE_CPU)
template <int Length>
SEMTUNE_INLINE double total(double (&sums)[Length]) {
  for (int left = Length / 2; left > 0; left /= 2) {
    for (int n = 0; n < left; ++n) sums[n] = sums[2 * n] + sums[2 * n + 1];
  }
  return sums[0];
}

SEMTUNE_INLINE double partial_of(const Arguments& arguments, int64 number) {
  double sums[row] = {};
  const int64 count = arguments.count;
  for (int64 first = number * block_values; first < count;
       first += int64{arguments.blocks} * block_values) {
    int64 q = first;
    for (; q < first + block_values && q + row <= count; q += row) {
      for (int n = 0; n < row; ++n) add_value(sums[n], arguments, q + n, Count<0, inputs>{});
    }
    if (q == first + block_values) continue;
    for (int n = 0; q + n < count; ++n) add_value(sums[n], arguments, q + n, Count<0, inputs>{});
  }
  return total(sums);
}

SEMTUNE_KERNEL void semtune_kernel(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  double* const partial = workspace_of(arguments).partial;
  if (arguments.stage == 0) {
    for (int64 number = begin; number < end; ++number)
      partial[number] = partial_of(arguments, number);
  } else if (begin < end) {
    double sums[block] = {};
    for (int n = 0; n < arguments.blocks; ++n) sums[n % block] += partial[n];
    result_of(arguments) = total(sums);
  }
}
#else
// Lays out the shared memory.
struct Slots {
  double sum[threads];
  double is_last;
};

SEMTUNE_INLINE double block_total(double sum, Slots& slots) {
  return combine_cluster < threads,
         SEMTUNE_KNOB_COMBINE == 0 ? wave_size : 1 > (sum, Plus{}, slots.sum);
}

template <int... N>
SEMTUNE_INLINE void add_block_values(double (&sums)[run_length], const Arguments& arguments,
                                     int64 first, Indices<N...> /*inputs*/) {
  using Values = Run<real, run_length>;
  Values values[rows][inputs];
  SEMTUNE_UNROLL
  for (int r = 0; r < rows; ++r) {
    ((values[r][N] = *reinterpret_cast<const Values*>(arguments.input[N] + first + r * row)), ...);
  }
  SEMTUNE_UNROLL
  for (int r = 0; r < rows; ++r) {
    SEMTUNE_UNROLL
    for (int n = 0; n < run_length; ++n)
      sums[n] = op::accumulate(sums[n], values[r][N].value[n]...);
  }
}

SEMTUNE_INLINE double thread_total(const Arguments& arguments) {
  const bool aligned = inputs_are_aligned<run_length * sizeof(real)>(arguments);
  double sums[run_length] = {};
  SEMTUNE_ROLLED
  for (int64 start = int64{block_index()} * block_values; start < arguments.count;
       start += int64{block_count()} * block_values) {
    const int64 first = start + thread_index() * run_length;
    if (aligned && start + block_values <= arguments.count) {
      add_block_values(sums, arguments, first, Count<0, inputs>{});
      continue;
    }
    SEMTUNE_UNROLL
    for (int n = 0; n < rows * run_length; ++n) {
      const int64 q = first + n / run_length * row + n % run_length;
      if (q < arguments.count) add_value(sums[n % run_length], arguments, q, Count<0, inputs>{});
    }
  }
  return tree<run_length>([&](int n) { return sums[n]; }, Plus{});
}

SEMTUNE_KERNEL void semtune_kernel(const Arguments arguments) {
  auto& slots = shared_memory<Slots>();
  Workspace& workspace = workspace_of(arguments);
  // It is volatile, so that no cache between the blocks keeps a stale value.
  volatile double* const partial = workspace.partial;
  if (arguments.stage == 0) {
    const double sum = block_total(thread_total(arguments), slots);
    if (thread_index() == 0) partial[block_index()] = sum;
    if constexpr (SEMTUNE_KNOB_LAUNCHES == 2) return;
    if (thread_index() == 0)
      slots.is_last = arrives_last(&workspace.finished, block_count()) ? 1 : 0;
    block_barrier();
    if (slots.is_last == 0) return;
  }
  double sum = 0;
  for (int n = thread_index(); n < arguments.blocks; n += threads) sum += partial[n];
  sum = block_total(sum, slots);
  if (thread_index() == 0) result_of(arguments) = sum;
}
#endif

}  // namespace kernel
