// Moves fields from the nodes to the points, and results back, on a GPU. Every family goes along j,
// then i, then k, and back in the opposite order. The first two steps pass through shared memory,
// where a buffer holds planes of points, one for each node along k. The last is a matter for
// the thread that owns the column.
#pragma once

#include "element/column.h"
#include "tensor/rows.h"

namespace kernel {

template <int Length, class Place>
SEMTUNE_INLINE void read_line(real (&line)[Length], const Place& value_at) {
  SEMTUNE_UNROLL
  for (int l = 0; l < Length; ++l) line[l] = value_at(l);
}

// Says where one line of nodes along j lies.
struct NodeLine {
  Offset first;  // in the array
  int place;     // in the buffer
  bool is_spare;

  SEMTUNE_INLINE void read(const Arguments& arguments, int field, real (&line)[nodes_1d]) const {
    read_line(line, [&](int j) { return field_value(arguments, field, first, j * nodes_1d); });
  }
};

// Works on buffers with `Planes` planes for each element of the block, which are `Stride` apart.
// The steps are shared among the whole block, and need barriers between them.
template <int Planes, int Stride, bool EvenOdd>
struct Transfer {
  static SEMTUNE_INLINE int place_of(const Column& column) {
    return column.in_block * Stride + row_start(column.j) + column.i;
  }

  // The buffer's first plane is number `first_plane` of the element.
  template <class Body>
  static SEMTUNE_INLINE void for_each_node_line(const Arguments& arguments, int first_plane,
                                                const Body& body) {
    share_out<nodes_1d>([&](int in_block, int k, int i) {
      if (nodes_1d % Planes != 0 && first_plane + k >= nodes_1d) return;
      const Offset element = element_at(arguments, position_of_place(arguments, in_block));
      body(NodeLine{element * element_nodes + (first_plane + k) * nodes_1d * nodes_1d + i,
                    in_block * Stride + k * padded_plane + i, is_spare_place(arguments, in_block)});
    });
  }

  template <class Body>
  static SEMTUNE_INLINE void for_each_row(const Body& body) {
    share_out<points_1d>([&](int in_block, int k, int j) {
      body(in_block * Stride + k * padded_plane + row_start(j));
    });
  }

  static SEMTUNE_INLINE void interpolate_along_j(const real (&line)[nodes_1d], real* first) {
    interpolate_line<EvenOdd>(line, [&](int j, real x) { first[row_start(j)] = x; });
  }

  static SEMTUNE_INLINE void interpolate_row(real* row) {
    real line[nodes_1d];
    read_row(row, line);
    fill_row<points_1d>(row, [&](const auto& sink) { interpolate_line<EvenOdd>(line, sink); });
  }

  static SEMTUNE_INLINE void restrict_row(real* row) {
    real line[points_1d];
    read_row(row, line);
    fill_row<nodes_1d>(row, [&](const auto& sink) { restrict_line<EvenOdd>(line, sink); });
  }

  // Restricts along j, and stores the result in an output's array, or adds it there.
  static SEMTUNE_INLINE void store_line(const Arguments& arguments, const NodeLine& nodes,
                                        const real* buffer, int output) {
    if (nodes.is_spare) return;
    with_output(arguments, output, [&](auto array, bool adds) {
      real before[nodes_1d] = {};
      if (adds) read_line(before, [&](int j) { return array.get(nodes.first, j * nodes_1d); });
      real line[points_1d];
      read_line(line, [&](int j) { return buffer[nodes.place + row_start(j)]; });
      restrict_line<EvenOdd>(line, [&](int j, real x) {
        array.set(nodes.first, j * nodes_1d, adds ? before[j] + x : x);
      });
    });
  }

 private:
  // Calls body(in_block, plane, line) for `Lines` lines in each plane.
  template <int Lines, class Body>
  static SEMTUNE_INLINE void share_out(const Body& body) {
    constexpr int all = elements_per_block * Planes * Lines;
    SEMTUNE_ROLLED
    for (unsigned n = thread_index(); n < all; n += threads) {
      body(n / (Planes * Lines), n / Lines % Planes, n % Lines);
      if constexpr (all <= threads) break;
    }
  }
};

// Moves a thread's column through a buffer that may hold only a few planes at a time. The column
// at the nodes is a queue, so that the loop over those slabs indexes registers only by constants.
template <int Planes>
class SlabTransfer {
 public:
  static SEMTUNE_INLINE void read(const Arguments& arguments, const Column& column, int field,
                                  real* buffer, real (&values)[points_1d]) {
    real queue[queue_length] = {};
    SEMTUNE_ROLLED
    for (int first = 0; first < nodes_1d; first += Planes) {
      Steps::for_each_node_line(arguments, first, [&](const NodeLine& nodes) {
        real line[nodes_1d];
        nodes.read(arguments, field, line);
        Steps::interpolate_along_j(line, buffer + nodes.place);
      });
      block_barrier();
      Steps::for_each_row([&](int place) { Steps::interpolate_row(buffer + place); });
      block_barrier();
      advance(queue, [&](int k) { return buffer[Steps::place_of(column) + k * padded_plane]; });
      block_barrier();
    }
    real line[nodes_1d];
    read_line(line, [&](int k) { return queue[k]; });
    interpolate_line<false>(line, [&](int k, real x) { finish_here(values[k] = x); });
  }

  static SEMTUNE_INLINE void write(const Arguments& arguments, const Column& column, int output,
                                   real* buffer, const real (&values)[points_1d]) {
    real queue[queue_length] = {};
    restrict_line<false>(values, [&](int k, real x) { queue[k] = x; });
    SEMTUNE_ROLLED
    for (int first = 0; first < nodes_1d; first += Planes) {
      SEMTUNE_UNROLL
      for (int k = 0; k < Planes; ++k)
        buffer[Steps::place_of(column) + k * padded_plane] = queue[k];
      advance(queue, [](int /*k*/) { return real(0); });
      block_barrier();
      Steps::for_each_row([&](int place) { Steps::restrict_row(buffer + place); });
      block_barrier();
      Steps::for_each_node_line(arguments, first, [&](const NodeLine& nodes) {
        Steps::store_line(arguments, nodes, buffer, output);
      });
      block_barrier();
    }
  }

 private:
  using Steps = Transfer<Planes, Planes * padded_plane, false>;
  static constexpr int queue_length = (nodes_1d + Planes - 1) / Planes * Planes;

  template <class Next>
  static SEMTUNE_INLINE void advance(real (&queue)[queue_length], const Next& next) {
    SEMTUNE_UNROLL
    for (int k = 0; k < queue_length; ++k)
      queue[k] = k + Planes < queue_length ? queue[(k + Planes) % queue_length]
                                           : next(k + Planes - queue_length);
  }
};

}  // namespace kernel
