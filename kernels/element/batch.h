// A batch of elements in shared memory, in any dimension. Each step shares out its own
// work among the block: the points, the nodes, or the lines along one direction. So all threads are
// busy and global memory is read in order, however small an element is. On the CPU a block is one
// thread, and its shared memory is on the stack.
#pragma once

#include "element/shape.h"
#include "with_host/batch_layout.h"

namespace kernel {

constexpr int batch_elements = SEMTUNE_KNOB_EB;
#if defined(SEMTUNE_CPU)
constexpr BatchCube cube_layout{shape, batch_elements, false};
SEMTUNE_INLINE void batch_barrier() {}
#else
constexpr BatchCube cube_layout{shape, batch_elements, true};
SEMTUNE_INLINE void batch_barrier() { block_barrier(); }
#endif
constexpr int cube_side = cube_layout.side;
constexpr int cube_values = cube_layout.values;
constexpr int point_stride = cube_layout.point_stride;

// The distance in a cube between neighbours along r, s or t.
constexpr int stride_along(int direction) {
  return point_stride * (direction > 0 ? cube_side : 1) * (direction > 1 ? cube_side : 1);
}

// Says which point, or which node, of which element a thread has in hand.
struct BatchPlace {
  unsigned in_batch;
  unsigned q;  // in its element
  int in_cube;
  bool is_spare;  // spare places of the last batch repeat the last element
  Offset element;
  Offset index;  // in an array
};

// The number of turns in which a block goes through so many places of each element.
constexpr int turns_for(int places) { return covering(places * batch_elements, SEMTUNE_THREADS); }

// Gives access to one batch and its cubes.
class Batch {
 public:
  SEMTUNE_INLINE Batch(const Arguments& arguments, real* cubes, unsigned number)
      : arguments_(arguments), cubes_(cubes), first_(number * batch_elements) {}

  [[nodiscard]] SEMTUNE_INLINE real* cube(int n) const { return cubes_ + n * cube_values; }

  // Calls body(turn, place) for this thread's places in elements with `Side` along each direction.
  // Only an unrolled loop can keep registers for each turn.
  template <int Side, bool Unrolled = (turns_for(points_in(Side)) <= 8), class Body>
  SEMTUNE_INLINE void for_each_place(const Body& body) const {
    constexpr unsigned places = points_in(Side);
#if defined(SEMTUNE_CPU)
    SEMTUNE_ROLLED
    for (unsigned in_batch = 0; in_batch < batch_elements; ++in_batch) {
      for (unsigned q = 0; q < places; ++q) body(0, place_of<Side>(in_batch, q));
    }
#else
    const auto take_turn = [&](int turn) {
      const unsigned own = thread_index();
      const unsigned n = own + turn * threads;
      if ((turn + 1) * threads > places * batch_elements && n >= places * batch_elements) return;
      // The compiler should see it if a thread has the same point in each turn.
      constexpr bool is_even = threads % places == 0;
      body(turn, place_of<Side>(is_even ? own / places + turn * (threads / places) : n / places,
                                (is_even ? own : n) % places));
    };
    if constexpr (Unrolled) {
      for_each_index(Count<0, turns_for(places)>{},
                     [&](auto turn) { take_turn(decltype(turn)::value); });
    } else {
      SEMTUNE_ROLLED
      for (int turn = 0; turn < turns_for(places); ++turn) take_turn(turn);
    }
#endif
  }

  // Multiplies a matrix with each line along `Direction` of `Cubes` cubes. Interpolation goes along
  // j, i and k, so a direction that is still to come, or is done on the way back, has `Nodes`
  // values.
  template <int Direction, int Rows, int Columns, int Nodes, int Cubes, class Matrix>
  SEMTUNE_INLINE void multiply_lines(int from, int to, const Matrix& matrix) const {
    constexpr unsigned lower = dim == 1 ? 1 : Direction == 1 ? Nodes : points_1d;
    constexpr unsigned upper = dim < 3 ? 1 : Direction == 2 ? points_1d : Nodes;
    const auto multiply_line = [&](unsigned number, unsigned in_batch) {
      const int start = number / (lower * upper) * cube_values + in_batch +
                        number % lower * stride_along(Direction == 0 ? 1 : 0) +
                        number / lower % upper * stride_along(Direction == 2 ? 1 : 2);
      real line[Columns];
      SEMTUNE_UNROLL
      for (int l = 0; l < Columns; ++l) line[l] = cube(from)[start + l * stride_along(Direction)];
      matrix_product<Rows, Symmetry::unused>(
          matrix, line, [&](int l, real x) { cube(to)[start + l * stride_along(Direction)] = x; });
    };
    constexpr unsigned lines = Cubes * lower * upper;
#if defined(SEMTUNE_CPU)
    SEMTUNE_ROLLED
    for (unsigned number = 0; number < lines; ++number) {
      SEMTUNE_VECTORISE
      SEMTUNE_ROLLED
      for (unsigned in_batch = 0; in_batch < batch_elements; ++in_batch)
        multiply_line(number, in_batch);
    }
#else
    SEMTUNE_ROLLED
    for (unsigned n = thread_index(); n < lines * batch_elements; n += threads) {
      multiply_line(n / batch_elements, n % batch_elements);
      if constexpr (lines * batch_elements <= threads) break;
    }
#endif
  }

  // These two call body(Index<direction>{}) in the order of interpolation, and in the opposite one.
  // A barrier follows each direction.
  template <class Body>
  static SEMTUNE_INLINE void towards_points(const Body& body) {
    in_turn(Indices<1, 0, 2>{}, body);
  }
  template <class Body>
  static SEMTUNE_INLINE void towards_nodes(const Body& body) {
    in_turn(Indices<2, 0, 1>{}, body);
  }

  // Fills the first cubes with the fields' values at the points, and ends with a barrier.
  SEMTUNE_INLINE void read_fields() const {
    for_each_field_array([&](auto array) {
      using Array = decltype(array);
      for_each_place<Array::side>([&](int /*turn*/, const BatchPlace& place) {
        SEMTUNE_UNROLL
        for (int c = 0; c < Array::count; ++c)
          cube(Array::first + c)[place.in_cube] =
              component_value<Array::array>(arguments_, c, place.index, 0);
      });
    });
    if constexpr (fields > 0) batch_barrier();
    if constexpr (arrays_where(is_interpolated) >> outputs != 0) {
      towards_points([&](auto direction) {
        for_each_field_array(
            [&](auto array) { interpolate<decltype(direction)::value, decltype(array)>(); });
      });
    }
  }

  // The derivative of a cube at one point, or the transposed one.
  template <int Direction, bool Transposed>
  [[nodiscard]] SEMTUNE_INLINE real derivative_of(int n, const BatchPlace& place) const {
    constexpr unsigned step = Direction == 0 ? 1 : Direction == 1 ? points_1d : plane_points;
    if constexpr (Direction >= dim) return 0;
    return derivative_at<Transposed, stride_along(Direction)>(
        derivative_table, cube(n) + place.in_cube, static_cast<int>(place.q / step % points_1d));
  }

  [[nodiscard]] SEMTUNE_INLINE Field field_at(int n, const BatchPlace& place) const {
    return {cube(n)[place.in_cube], derivative_of<0, false>(n, place),
            derivative_of<1, false>(n, place), derivative_of<2, false>(n, place)};
  }

  // Stores one component of an output, or adds it to the array.
  template <class Array>
  SEMTUNE_INLINE void store_node(int number, const BatchPlace& place, real value) const {
    if (place.is_spare) return;
    const Component<Array::array> component(arguments_, number);
    component.write(place.index, 0, Array::adds ? component.get(place.index, 0) + value : value);
  }

 private:
  template <int Side>
  [[nodiscard]] SEMTUNE_INLINE BatchPlace place_of(unsigned in_batch, unsigned q) const {
    const auto count = static_cast<unsigned>(arguments_.count);
    const bool is_spare = batch_elements > 1 && first_ + in_batch >= count;
    const Offset element = element_at(arguments_, is_spare ? count - 1 : first_ + in_batch);
    const unsigned spread =
        q % Side + cube_side * (q / Side % Side + cube_side * (q / (Side * Side)));
    return {in_batch,
            q,
            static_cast<int>((Side == cube_side ? q : spread) * point_stride + in_batch),
            is_spare,
            element,
            element * points_in(Side) + q};
  }

  template <int... Direction, class Body>
  static SEMTUNE_INLINE void in_turn(Indices<Direction...> order, const Body& body) {
    for_each_index(order, [&](auto direction) {
      if constexpr (dim > decltype(direction)::value) {
        body(direction);
        batch_barrier();
      }
    });
  }

  template <int Direction, class Array>
  SEMTUNE_INLINE void interpolate() const {
    if constexpr (Array::matrix >= 0) {
      multiply_lines<Direction, points_1d, Array::side, Array::side, Array::count>(
          Array::first, Array::first,
          [](int q, int l) { return interpolation_table[Array::matrix + q + points_1d * l]; });
    }
  }

  const Arguments& arguments_;
  real* cubes_;
  unsigned first_;
};

}  // namespace kernel
