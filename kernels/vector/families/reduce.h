// reduce: a kernel with sums, minima or maxima, in two stages with no floating-point atomics.
// Blocks take stretches in turn. A block has a row of running results, into which a stretch goes
// row by row; a tree over that row is its partial result; and one more row and tree combine those.
// So the bits depend on the block, the values per thread and the number of blocks, and on nothing
// else: not alignment, wave size or vendor.
#pragma once

#include "vector/partials.h"
#include "vector/values.h"

namespace kernel {

using reduction::Combine;
using reduction::Partials;

constexpr int run_length = lesser(SEMTUNE_KNOB_VALUES, widest_access / sizeof(real));
constexpr int row = block * run_length;
constexpr int rows = SEMTUNE_KNOB_VALUES / run_length;
constexpr int block_values = rows * row;

#if defined(SEMTUNE_CPU)
SEMTUNE_INLINE void run_block(const Arguments& arguments, const Pointwise& function, int64 number) {
  Partials running[row];
  const int64 count = arguments.count;
  for (int64 first = number * block_values; first < count;
       first += int64{arguments.blocks} * block_values) {
    int64 q = first;
    for (; q < first + block_values && q + row <= count; q += row) {
      SEMTUNE_VECTORISE
      for (int n = 0; n < row; ++n) process_value(arguments, function, q + n, running[n]);
    }
    if (q == first + block_values) continue;
    for (int n = 0; q + n < count; ++n) process_value(arguments, function, q + n, running[n]);
  }
  SEMTUNE_UNROLL
  for (int n = 0; n < reduction::count; ++n) {
    double values[row];
    for (int q = 0; q < row; ++q) values[q] = running[q].of[n];
    partials_of(arguments, n)[number] = fold<row>(values, Combine{n});
  }
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  if (arguments.stage == 0) {
    const Pointwise function(arguments);
    for (int64 number = begin; number < end; ++number) run_block(arguments, function, number);
  } else if (begin < end) {
    SEMTUNE_UNROLL
    for (int n = 0; n < reduction::count; ++n) {
      reduction::write_result(arguments, n,
                              take_total(arguments, n, reduction::identity(n), Combine{n}));
    }
  }
}
#else
// Lays out the shared memory.
struct Shared {
  double value[reduce_doubles(threads)];

  SEMTUNE_INLINE double& is_last() { return value[threads]; }
};

// All the loads of a stretch go ahead of its stores. A thread's run is moved `Length` at a time.
template <int Length>
SEMTUNE_INLINE void run_stretch(const Arguments& arguments, int64 first,
                                Partials (&running)[run_length]) {
  constexpr int pieces = run_length / Length;
  const auto place_of = [&](int n) { return first + n / pieces * row + n % pieces * Length; };
  Operands<real, Length> operands[rows * pieces];
  SEMTUNE_UNROLL
  for (int n = 0; n < rows * pieces; ++n) operands[n].read(arguments, place_of(n));
  // Arithmetic on the scalars would otherwise come first, and those loads would wait for it.
  const Pointwise function(arguments);
  SEMTUNE_UNROLL
  for (int n = 0; n < rows * pieces; ++n) {
    SEMTUNE_UNROLL
    for (int q = 0; q < Length; ++q)
      operands[n].evaluate(function, q, running[n % pieces * Length + q]);
    operands[n].write(arguments, place_of(n));
  }
}

SEMTUNE_INLINE void run_block(const Arguments& arguments, Shared& shared) {
  const bool aligned = all_are_aligned<run_length * sizeof(real)>(arguments);
  Partials running[run_length];
  SEMTUNE_ROLLED
  for (int64 start = int64{block_index()} * block_values; start < arguments.count;
       start += int64{block_count()} * block_values) {
    const int64 first = start + thread_index() * run_length;
    if (start + block_values > arguments.count) {
      SEMTUNE_ROLLED
      for (int64 q = first; q < arguments.count; q += row) {
        SEMTUNE_UNROLL
        for (int n = 0; n < run_length; ++n) {
          if (q + n < arguments.count)
            process_value(arguments, Pointwise(arguments), q + n, running[n]);
        }
      }
    } else if (aligned) {
      run_stretch<run_length>(arguments, first, running);
    } else {
      run_stretch<1>(arguments, first, running);
    }
  }
  SEMTUNE_UNROLL
  for (int n = 0; n < reduction::count; ++n) {
    const double own = tree<run_length>([&](int q) { return running[q].of[n]; }, Combine{n});
    const double partial = combine_cluster<threads, combined_lanes>(own, Combine{n}, shared.value);
    if (thread_index() == 0) partials_of(arguments, n)[block_index()] = partial;
  }
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  auto& shared = shared_memory<Shared>();
  if (arguments.stage == 0) {
    run_block(arguments, shared);
    if constexpr (SEMTUNE_KNOB_LAUNCHES == 2) return;
    if (thread_index() == 0)
      shared.is_last() = arrives_last(&workspace_of(arguments).finished, block_count()) ? 1 : 0;
    block_barrier();
    if (shared.is_last() == 0) return;
  }
  SEMTUNE_UNROLL
  for (int n = 0; n < reduction::count; ++n) {
    const double total = take_total(arguments, n, reduction::identity(n), Combine{n}, shared.value);
    if (thread_index() == 0) reduction::write_result(arguments, n, total);
  }
}
#endif

}  // namespace kernel
