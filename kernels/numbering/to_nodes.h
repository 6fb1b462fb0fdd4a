// The second kernel of an element operator that has outputs per node. The first has left their
// values at the points. Each node's are now added up in ascending order, by one thread, so the bits
// are always the same. `stage` is the output's number, and `count` that of its nodes. This is a
// kernel of its own since it needs many more resident threads than the first one allows.
// src/kinds/numbering/tables.hpp describes its table.
#pragma once

#include "common/components.h"
#include "tensor/sizes.h"

namespace kernel {

// Neighbouring nodes read the same sectors of memory. If a thread waited for some of its points
// before it asked for the others, those sectors would leave the cache in between. So where many
// nodes have eight points, it asks for eight at a time.
constexpr int points_at_a_time(const ArraySpec& array) {
  return dim == 3 && array.nodes_1d <= 3 ? 8 : 4;
}

// Holds the sums of `Turns` nodes that are `node_sum_threads` apart, for up to `Width` components.
template <int N, int Turns, int Width>
class SumsOfThread {
 public:
  SEMTUNE_INLINE SumsOfThread(const Arguments& arguments, unsigned first_node, int first_component)
      : arguments_(arguments), first_node_(first_node), first_component_(first_component) {
    SEMTUNE_UNROLL
    for (int turn = 0; turn < Turns; ++turn) {
      const unsigned node = is_spare(turn) ? 0 : node_of(turn);
      next_[turn] = table()[node];
      end_[turn] = is_spare(turn) ? 0 : table()[node + 1];
      has_points_[turn] = next_[turn] < end_[turn];
    }
    // Adding -0 changes no bit, but a node with no point gets 0.
    for_each_value([&](int turn, int c) {
      sum_[turn][c] = has_points_[turn] ? -real(0) : 0;
      if (in_place(N) && is_written(turn)) before_[turn][c] = at_nodes(c).get(node_of(turn), 0);
    });
  }

  // Returns whether any point is left.
  SEMTUNE_INLINE bool add_next_points() {
    constexpr int count = points_at_a_time(array_specs[N]);
    int points[Turns][count];
    bool has_more = false;
    SEMTUNE_UNROLL
    for (int turn = 0; turn < Turns; ++turn) {
      SEMTUNE_UNROLL
      for (int n = 0; n < count; ++n)
        points[turn][n] = next_[turn] + n < end_[turn] ? table()[next_[turn] + n] : -1;
      next_[turn] += count;
      has_more = has_more || next_[turn] < end_[turn];
    }
    for_each_value([&](int turn, int c) {
      const Component<N> at_points(arguments_, first_component_ + c);
      real terms[count];
      SEMTUNE_UNROLL
      for (int n = 0; n < count; ++n) {
        const int point = points[turn][n];
        terms[n] = point >= 0 ? at_points.get(static_cast<unsigned>(point), 0) : -real(0);
      }
      SEMTUNE_UNROLL
      for (int n = 0; n < count; ++n) sum_[turn][c] += terms[n];
    });
    return has_more;
  }

  SEMTUNE_INLINE void write() const {
    for_each_value([&](int turn, int c) {
      if (!is_written(turn)) return;
      at_nodes(c).set(node_of(turn), 0,
                      in_place(N) ? before_[turn][c] + sum_[turn][c] : sum_[turn][c]);
    });
  }

 private:
  [[nodiscard]] SEMTUNE_INLINE const int* table() const {
    return arguments_.indices(Index<array_specs[N].index_array>::value);
  }
  [[nodiscard]] SEMTUNE_INLINE unsigned node_of(int turn) const {
    return first_node_ + turn * node_sum_threads;
  }
  [[nodiscard]] SEMTUNE_INLINE bool is_spare(int turn) const {
    return node_of(turn) >= static_cast<unsigned>(arguments_.count);
  }
  // In place, a node with no point is not touched, so that a few faces cost little.
  [[nodiscard]] SEMTUNE_INLINE bool is_written(int turn) const {
    return in_place(N) ? has_points_[turn] : !is_spare(turn);
  }
  [[nodiscard]] SEMTUNE_INLINE Component<N, true> at_nodes(int c) const {
    return {arguments_, first_component_ + c};
  }

  template <class Body>
  SEMTUNE_INLINE void for_each_value(const Body& body) const {
    constexpr int components = components_of(array_specs[N]);
    SEMTUNE_UNROLL
    for (int n = 0; n < Turns * Width; ++n) {
      if (components % Width == 0 || first_component_ + n % Width < components)
        body(n / Width, n % Width);
    }
  }

  const Arguments& arguments_;
  unsigned first_node_;
  int first_component_;
  int next_[Turns], end_[Turns];
  bool has_points_[Turns];
  real sum_[Turns][Width];
  real before_[Turns][Width] = {};
};

template <int N>
SEMTUNE_INLINE void sum_nodes_of_output(const Arguments& arguments, unsigned block, int thread) {
  constexpr int components = components_of(array_specs[N]);
  constexpr int turns = nodes_per_thread(components);
  constexpr int width = components <= 6 ? components : 4;
  constexpr unsigned block_nodes = turns * node_sum_threads;
#if !defined(SEMTUNE_CPU)
  // The last elements' values are still in the cache, so their nodes go first. With eight points at
  // a time that order is slower.
  if constexpr (points_at_a_time(array_specs[N]) < 8)
    block = (static_cast<unsigned>(arguments.count) - 1) / block_nodes - block;
#endif
  SEMTUNE_ROLLED
  for (int first = 0; first < components; first += width) {
    SumsOfThread<N, turns, width> sums(arguments, block * block_nodes + thread, first);
    SEMTUNE_ROLLED
    for (bool has_more = true; has_more;) has_more = sums.add_next_points();
    sums.write();
  }
}

SEMTUNE_INLINE void sum_nodes_of_thread(const Arguments& arguments, unsigned block, int thread) {
  for_each_index(Count<0, outputs>{}, [&](auto index) {
    if constexpr (constexpr int n = decltype(index)::value; is_summed_to_nodes(array_specs[n])) {
      if (arguments.stage == n) sum_nodes_of_output<n>(arguments, block, thread);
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
// A thread with few loads needs many others beside it, and just fits the registers for that.
constexpr bool needs_many_threads(const ArraySpec& array) {
  return points_at_a_time(array) < 8 && components_of(array) <= 3 && array.role != Role::in_place;
}

#if defined(SEMTUNE_NVIDIA)
constexpr bool fills_multiprocessor =
    (arrays_where(is_summed_to_nodes) & ~arrays_where(needs_many_threads)) == 0;
#define SEMTUNE_NODE_SUM_BOUNDS \
  __launch_bounds__(node_sum_threads, fills_multiprocessor ? 2048 / node_sum_threads : 0)
#else
#define SEMTUNE_NODE_SUM_BOUNDS __launch_bounds__(node_sum_threads)
#endif

extern "C" __global__ SEMTUNE_NODE_SUM_BOUNDS void sum_to_nodes(const Arguments arguments) {
  sum_nodes_of_thread(arguments, block_index(), thread_index());
}
#endif

}  // namespace kernel
