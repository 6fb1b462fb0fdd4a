// list_reduce: one sum for each listed vector. A thread has no room for 64 running sums, so a
// cluster of 16 threads adds up its terms for each vector at once, and its threads share the
// running sums out. A second launch has a block for each result. As in reduce, the bits depend only
// on the block, the values per thread and the number of blocks.
#pragma once

#include "vector/list.h"
#include "vector/partials.h"

namespace kernel {

constexpr int cluster = 16;
constexpr int clusters = block / cluster;

// Adds two partial sums.
struct Plus {
  SEMTUNE_INLINE double operator()(double a, double b) const { return a + b; }
};

template <int... N>
SEMTUNE_INLINE double factor_at(const Arguments& arguments, int64 q, Indices<N...> /*inputs*/) {
  return op::factor(arguments.input[N][q]...);
}
SEMTUNE_INLINE double factor_at(const Arguments& arguments, int64 q) {
  return factor_at(arguments, q, Count<0, inputs - 2>{});
}

SEMTUNE_INLINE double& result_of(const Arguments& arguments, int k) {
  return reinterpret_cast<double*>(arguments.output[0])[k];
}

#if defined(SEMTUNE_CPU)
SEMTUNE_INLINE void run_block(const Arguments& arguments, int64 number) {
  double running[most_listed][clusters] = {};
  for (int64 start = number * stretch_values; start < arguments.count;
       start += int64{arguments.blocks} * stretch_values) {
    const int64 left = arguments.count - start;
    const int length = left < stretch_values ? static_cast<int>(left) : stretch_values;
    double factors[stretch_values];
    for (int q = 0; q < length; ++q) factors[q] = factor_at(arguments, start + q);
    for (int k = 0; k < list_length(arguments); ++k) {
      const real* const values = listed_vector(arguments, k) + start;
      double sums[block] = {};
      const auto add_row = [&](int first, int count) {
        for (int q = 0; q < count; ++q)
          sums[q] = op::add_term(sums[q], factors[first + q], values[first + q]);
      };
      for (int first = 0; first + block <= length; first += block) add_row(first, block);
      add_row(length - length % block, length % block);
      for (int n = 0; n < clusters; ++n) running[k][n] += fold<cluster>(&sums[n * cluster], Plus{});
    }
  }
  for (int k = 0; k < list_length(arguments); ++k)
    partials_of(arguments, k)[number] = fold<clusters>(running[k], Plus{});
}

SEMTUNE_KERNEL void semtune_kernel(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  for (int number = static_cast<int>(begin); number < end; ++number) {
    if (arguments.stage == 0) {
      run_block(arguments, number);
    } else if (number < list_length(arguments)) {
      result_of(arguments, number) = take_total(arguments, number, 0, Plus{});
    }
  }
}
#else
constexpr int groups = most_listed / cluster;

// Lays out the shared memory.
struct Slots {
  double value[groups][threads];
};

SEMTUNE_INLINE void run_block(const Arguments& arguments, Slots& slots) {
  const int length = list_length(arguments);
  double running[groups] = {};
  for_each_share(arguments, [&](const auto& share) {
    double factors[thread_values];
    SEMTUNE_UNROLL
    for (int n = 0; n < thread_values; ++n)
      factors[n] = share.has(n) ? factor_at(arguments, share.first + n * threads) : 0;
    share.for_each_vector(arguments, [&](int k, const real* values) {
      double sum = 0;
      SEMTUNE_UNROLL
      for (int n = 0; n < thread_values; ++n) sum = op::add_term(sum, factors[n], values[n]);
      sum = combine_cluster<cluster, wave_size>(sum, Plus{}, slots.value[0]);
      SEMTUNE_UNROLL
      for (int group = 0; group < groups; ++group) {
        if (k == group * cluster + thread_index() % cluster) running[group] += sum;
      }
    });
  });

  SEMTUNE_UNROLL
  for (int group = 0; group < groups; ++group) slots.value[group][thread_index()] = running[group];
  block_barrier();
  for (int k = thread_index(); k < length; k += threads) {
    partials_of(arguments, k)[block_index()] = tree<clusters>(
        [&](int n) { return slots.value[k / cluster][n * cluster + k % cluster]; }, Plus{});
  }
}

SEMTUNE_KERNEL void semtune_kernel(const Arguments arguments) {
  auto& slots = shared_memory<Slots>();
  const int k = static_cast<int>(block_index());
  if (arguments.stage == 0) {
    run_block(arguments, slots);
  } else if (k < list_length(arguments)) {
    const double total = take_total(arguments, k, 0, Plus{}, slots.value[0]);
    if (thread_index() == 0) result_of(arguments, k) = total;
  }
}
#endif

}  // namespace kernel
