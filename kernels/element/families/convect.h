// convect: operators that carry fields along a velocity, on two sizes. Each thread works out the
// speeds along r, s and t in its column once, while the coefficients stream past, and then takes
// the fields one at a time. Interpolating along k commutes with the other two derivatives, so those
// are taken on the few planes of the nodes, and no whole cube of points is ever stored.
#pragma once

#include "element/plane_prefetcher.h"
#include "element/transfer.h"

namespace kernel {

constexpr bool even_odd = SEMTUNE_KNOB_EVENODD == 1;
constexpr int planes_ahead = lesser(SEMTUNE_KNOB_AHEAD, points_1d);
// So many of the three speeds are kept in shared memory, to spare registers.
constexpr int stashed = SEMTUNE_KNOB_STASH;
// Output n belongs to field n, and the last three fields are the velocity.
constexpr int velocity = fields - 3;

constexpr ConvectLayout layout{shape, elements_per_block, stashed};
constexpr int buffer_stride = layout.buffer_stride;
using Steps = Transfer<nodes_1d, buffer_stride, even_odd>;

// This is D times the interpolation.
SEMTUNE_TABLE real slope_table[points_1d * nodes_1d] = {SEMTUNE_SLOPES};

template <class Sink>
SEMTUNE_INLINE void slopes_of_line(const real (&line)[nodes_1d], const Sink& sink) {
  matrix_product<points_1d, even_odd ? Symmetry::negated : Symmetry::unused>(
      [](int q, int l) { return slope_table[q + points_1d * l]; }, line, sink);
}

// Lays out the shared memory. The buffers first hold the velocity, and then one field's derivatives
// along r and s, and its values.
struct Buffers {
  real of[3][elements_per_block * buffer_stride];
  real stash[layout.stash];
};
constexpr int along_r = 0, along_s = 1, values = 2;

// Holds three values at each point of this thread's column.
class Speeds {
 public:
  SEMTUNE_INLINE explicit Speeds(Buffers& buffers) : stash_(buffers.stash + thread_index()) {}

  SEMTUNE_INLINE real get(int a, int k) const {
    return a < stashed ? stash_[(a * points_1d + k) * threads] : held_[a][k];
  }

  SEMTUNE_INLINE void set(int a, int k, real value) {
    if (a < stashed) {
      stash_[(a * points_1d + k) * threads] = value;
    } else {
      finish_here(held_[a][k] = value);
    }
  }

 private:
  real* stash_;
  real held_[3][points_1d];
};

SEMTUNE_INLINE void read_column(const real* buffer, const Column& column, real (&line)[nodes_1d]) {
  read_line(line, [&](int k) { return buffer[Steps::place_of(column) + k * padded_plane]; });
}

// Each thread asks for a cache line, since the bulk form costs more registers than are to be had.
template <class Value>
SEMTUNE_INLINE void prefetch_nodes(Array<Value> array, const Column& column, Offset element) {
  SEMTUNE_UNROLL
  for (int first = 0; first < element_nodes; first += plane_points * line_values) {
    const int q = first + column.member * line_values;
    if (q < element_nodes) array.from(element * element_nodes).from(q).prefetch_line();
  }
}

SEMTUNE_INLINE void prefetch_for_successor(const Arguments& arguments, const Column& column) {
  for_successor<elements_per_block>(arguments, column.position, [&](Offset successor) {
    SEMTUNE_UNROLL
    for (int n = velocity; n < fields; ++n) prefetch_nodes(arguments.input(n), column, successor);
    PlanePrefetcher(arguments, successor, column.member).prefetch_planes<SEMTUNE_KNOB_HANDOVER>(0);
  });
}

SEMTUNE_INLINE void find_speeds(const Arguments& arguments, Buffers& buffers, const Column& column,
                                Speeds& speeds) {
  constexpr int asked_early = SEMTUNE_KNOB_PACE;
  Steps::for_each_node_line(arguments, 0, [&](const NodeLine& nodes) {
    real lines[3][nodes_1d];
    SEMTUNE_UNROLL
    for (int a = 0; a < 3; ++a) nodes.read(arguments, velocity + a, lines[a]);
    SEMTUNE_UNROLL
    for (int a = 0; a < 3; ++a)
      schedule_apart(a, [&] { Steps::interpolate_along_j(lines[a], buffers.of[a] + nodes.place); });
  });
  const PlanePrefetcher prefetcher(arguments, column.element, column.member);
  prefetcher.prefetch_planes<asked_early>(planes_ahead);
  Coefficients coefficients[points_1d];
  SEMTUNE_UNROLL
  for (int k = 0; k < planes_ahead; ++k)
    coefficients[k].read(arguments, column.first, k * plane_points);
  block_barrier();
  Steps::for_each_row([&](int place) {
    SEMTUNE_ROLLED
    for (auto& buffer : buffers.of) Steps::interpolate_row(buffer + place);
  });
  block_barrier();
  SEMTUNE_UNROLL
  for (int a = 0; a < 3; ++a) {
    real line[nodes_1d];
    read_column(buffers.of[a], column, line);
    interpolate_line<even_odd>(line, [&](int k, real x) { speeds.set(a, k, x); });
    keep_loads_in_place();
  }

  const Pointwise evaluate(arguments, column.element);
  for_each_index(Count<0, points_1d>{}, [&](auto plane) {
    constexpr int k = decltype(plane)::value;
    if constexpr (asked_early > 0) prefetcher.prefetch_plane(k + planes_ahead + asked_early);
    if constexpr (constexpr int next = k + planes_ahead; next < points_1d)
      coefficients[next].read(arguments, column.first, next * plane_points);
    keep_loads_in_place();
    const auto here = evaluate.with_coefficients(coefficients[k], [&](auto... given) {
      return op::speeds(location_of(column.i, column.j, k), speeds.get(0, k), speeds.get(1, k),
                        speeds.get(2, k), given...);
    });
    speeds.set(0, k, here.r);
    speeds.set(1, k, here.s);
    speeds.set(2, k, here.t);
  });
}

SEMTUNE_INLINE void carry_field(const Arguments& arguments, Buffers& buffers, const Column& column,
                                const Speeds& speeds, int field) {
  prefetch_nodes(output_array(arguments, field), column, column.element);
  Steps::for_each_node_line(arguments, 0, [&](const NodeLine& nodes) {
    real line[nodes_1d];
    nodes.read(arguments, field, line);
    Steps::interpolate_along_j(line, buffers.of[values] + nodes.place);
    slopes_of_line(line,
                   [&](int j, real x) { buffers.of[along_s][nodes.place + row_start(j)] = x; });
  });
  block_barrier();
  Steps::for_each_row([&](int place) {
    schedule_apart(0, [&] {
      real line[nodes_1d];
      read_row(buffers.of[values] + place, line);
      fill_row<points_1d>(buffers.of[along_r] + place,
                          [&](const auto& sink) { slopes_of_line(line, sink); });
      fill_row<points_1d>(buffers.of[values] + place,
                          [&](const auto& sink) { interpolate_line<even_odd>(line, sink); });
    });
    schedule_apart(1, [&] { Steps::interpolate_row(buffers.of[along_s] + place); });
  });
  block_barrier();

  real result[points_1d] = {};
  SEMTUNE_UNROLL
  for (int a = 0; a < 3; ++a) {
    schedule_apart(a, [&] {
      real line[nodes_1d];
      read_column(buffers.of[a], column, line);
      const auto add = [&](int k, real slope) {
        finish_here(result[k] = fma(speeds.get(a, k), slope, result[k]));
      };
      a == values ? slopes_of_line(line, add) : interpolate_line<even_odd>(line, add);
    });
  }
  // The next field does not touch this buffer until its first barrier.
  real* const back = buffers.of[along_r];
  restrict_line<even_odd>(
      result, [&](int k, real x) { back[Steps::place_of(column) + k * padded_plane] = x; });
  block_barrier();
  Steps::for_each_row([&](int place) { Steps::restrict_row(back + place); });
  block_barrier();
  Steps::for_each_node_line(arguments, 0, [&](const NodeLine& nodes) {
    Steps::store_line(arguments, nodes, back, field);
  });
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  check_list(arguments);
  auto& buffers = shared_memory<Buffers>();
  const Column column(arguments);
  Speeds speeds(buffers);
  SEMTUNE_UNROLL
  for (int n = 0; n < velocity; ++n) prefetch_nodes(arguments.input(n), column, column.element);
  find_speeds(arguments, buffers, column, speeds);
  block_barrier();
  SEMTUNE_ROLLED
  for (int field = 0; field < point_outputs; ++field) {
    if (SEMTUNE_KNOB_RELAY == 1 && !runs_on_amd && field == point_outputs - 1)
      prefetch_for_successor(arguments, column);
    carry_field(arguments, buffers, column, speeds, field);
  }
}

}  // namespace kernel
