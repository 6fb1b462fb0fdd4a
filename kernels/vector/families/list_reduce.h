// list_reduce: one sum for each listed vector. A thread has no room for 64 running sums, so a
// team of 16 threads adds up its terms for each vector at once, and its threads share the
// running sums out. A second launch has a block for each result. As in reduce, the bits depend only
// on the block, the values per thread and the number of blocks.
#pragma once

#include "vector/list.h"
#include "vector/partials.h"

namespace kernel {

constexpr int teams = block / list_team;

// Adds two partial sums.
struct Plus {
  SEMTUNE_INLINE double operator()(double a, double b) const { return a + b; }
};

template <int... N>
SEMTUNE_INLINE double factor_at(const Arguments& arguments, int64 q, Indices<N...> /*inputs*/) {
  return op::factor(arguments.input(N)[q]...);
}
SEMTUNE_INLINE double factor_at(const Arguments& arguments, int64 q) {
  return factor_at(arguments, q, Count<0, inputs - 2>{});
}

SEMTUNE_INLINE double& result_of(const Arguments& arguments, int k) {
  return arguments.output(0).as<double>()[k];
}

#if defined(SEMTUNE_CPU)
SEMTUNE_INLINE void run_block(const Arguments& arguments, int64 number) {
  double running[max_listed_vectors][teams] = {};
  for (int64 start = number * stretch_values; start < arguments.count;
       start += int64{arguments.blocks} * stretch_values) {
    const int64 left = arguments.count - start;
    const int length = left < stretch_values ? static_cast<int>(left) : stretch_values;
    double factors[stretch_values];
    for (int q = 0; q < length; ++q) factors[q] = factor_at(arguments, start + q);
    for (int k = 0; k < arguments.list_length(); ++k) {
      const real* const values = arguments.listed_vector(k).from(start).as();
      double sums[block] = {};
      const auto add_row = [&](int first, int count) {
        for (int q = 0; q < count; ++q)
          sums[q] = op::add_term(sums[q], factors[first + q], values[first + q]);
      };
      for (int first = 0; first + block <= length; first += block) add_row(first, block);
      add_row(length - length % block, length % block);
      for (int n = 0; n < teams; ++n)
        running[k][n] += fold<list_team>(&sums[n * list_team], Plus{});
    }
  }
  for (int k = 0; k < arguments.list_length(); ++k)
    partials_of(arguments, k)[number] = fold<teams>(running[k], Plus{});
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  for (int number = static_cast<int>(begin); number < end; ++number) {
    if (arguments.stage == 0) {
      run_block(arguments, number);
    } else if (number < arguments.list_length()) {
      result_of(arguments, number) = take_total(arguments, number, 0, Plus{});
    }
  }
}
#else
// Lays out the shared memory.
struct Shared {
  double value[sums_per_thread][threads];
};

SEMTUNE_INLINE void run_block(const Arguments& arguments, Shared& shared) {
  const int length = arguments.list_length();
  double running[sums_per_thread] = {};
  for_each_share(arguments, [&](const auto& share) {
    double factors[thread_values];
    SEMTUNE_UNROLL
    for (int n = 0; n < thread_values; ++n)
      factors[n] = share.has(n) ? factor_at(arguments, share.first + n * threads) : 0;
    share.for_each_vector(arguments, [&](int k, const real* values) {
      double sum = 0;
      SEMTUNE_UNROLL
      for (int n = 0; n < thread_values; ++n) sum = op::add_term(sum, factors[n], values[n]);
      sum = combine_cluster<list_team, wave_size>(sum, Plus{}, shared.value[0]);
      SEMTUNE_UNROLL
      for (int group = 0; group < sums_per_thread; ++group) {
        if (k == group * list_team + thread_index() % list_team) running[group] += sum;
      }
    });
  });

  SEMTUNE_UNROLL
  for (int group = 0; group < sums_per_thread; ++group)
    shared.value[group][thread_index()] = running[group];
  block_barrier();
  for (int k = thread_index(); k < length; k += threads) {
    partials_of(arguments, k)[block_index()] = tree<teams>(
        [&](int n) { return shared.value[k / list_team][n * list_team + k % list_team]; }, Plus{});
  }
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  auto& shared = shared_memory<Shared>();
  const int k = static_cast<int>(block_index());
  if (arguments.stage == 0) {
    run_block(arguments, shared);
  } else if (k < arguments.list_length()) {
    const double total = take_total(arguments, k, 0, Plus{}, shared.value[0]);
    if (thread_index() == 0) result_of(arguments, k) = total;
  }
}
#endif

}  // namespace kernel
