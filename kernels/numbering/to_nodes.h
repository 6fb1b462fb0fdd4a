// The second kernel of an element operator that has outputs per node. The first has left their
// values at the points. Each node's are now added up in ascending order, by one thread, so the bits
// are always the same. `stage` is the output's number, and `count` that of its nodes. This is a
// kernel of its own since it needs many more resident threads than the first one allows.
#pragma once

#include "common/components.h"
#include "numbering/sums.h"

namespace kernel {

// Takes `Turns` nodes that are `node_sum_threads` apart, and up to `Width` of their components.
template <int N, int Turns, int Width>
SEMTUNE_INLINE void sum_components(const Arguments& arguments, unsigned first_node, int first) {
  constexpr int components = components_of(array_specs[N]);
  const int* const table = arguments.indices(Index<array_specs[N].index_array>::value);
  const auto count = static_cast<unsigned>(arguments.count);
  const auto exists = [&](int c) { return components % Width == 0 || first + c < components; };
  const auto value = [&](unsigned point, int c) {
    return exists(c) ? Component<N>(arguments, first + c).get(point, 0) : 0;
  };
  const auto node_of = [&](int turn) { return first_node + turn * node_sum_threads; };
  NodeSum<Width> sums[Turns];
  real before[Turns][Width];
  const auto for_each_value = [&](const auto& body) {
    SEMTUNE_UNROLL
    for (int n = 0; n < Turns * Width; ++n) {
      const int turn = n / Width;
      const int c = n % Width;
      // In place, a node with no point is not touched, so that a few faces cost little.
      if (node_of(turn) < count && exists(c) && (!in_place(N) || sums[turn].has_points()))
        body(Component<N, true>(arguments, first + c), turn, c);
    }
  };

  SEMTUNE_UNROLL
  for (int turn = 0; turn < Turns; ++turn)
    sums[turn].start(table, node_of(turn) < count ? node_of(turn) : count - 1, value);
  if constexpr (in_place(N)) {
    for_each_value(
        [&](auto array, int turn, int c) { before[turn][c] = array.get(node_of(turn), 0); });
  }
  SEMTUNE_UNROLL
  for (int turn = 0; turn < Turns; ++turn) sums[turn].finish(table, value);
  for_each_value([&](auto array, int turn, int c) {
    array.set(node_of(turn), 0, in_place(N) ? before[turn][c] + sums[turn][c] : sums[turn][c]);
  });
}

SEMTUNE_INLINE void sum_nodes_of_thread(const Arguments& arguments, unsigned block, int thread) {
  for_each_index(Count<0, outputs>{}, [&](auto index) {
    if constexpr (constexpr int n = decltype(index)::value; is_summed_to_nodes(array_specs[n])) {
      constexpr int components = components_of(array_specs[n]);
      constexpr int turns = nodes_per_thread(components);
      constexpr int width = components <= 6 ? components : 4;
      SEMTUNE_ROLLED
      for (int first = 0; first < components && arguments.stage == n; first += width)
        sum_components<n, turns, width>(arguments, block * turns * node_sum_threads + thread,
                                        first);
    }
  });
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void sum_to_nodes(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  for (int64 n = begin * node_sum_threads; n < end * node_sum_threads; ++n)
    sum_nodes_of_thread(arguments, n / node_sum_threads, static_cast<int>(n % node_sum_threads));
}
#else
extern "C" __global__ __launch_bounds__(node_sum_threads) void sum_to_nodes(
    const Arguments arguments) {
  sum_nodes_of_thread(arguments, block_index(), thread_index());
}
#endif

}  // namespace kernel
