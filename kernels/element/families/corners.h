// corners: a thread for each point of elements that have two along each direction. A point's one
// neighbour along a direction is in a lane of the same wave, so there is no shared memory and no
// barrier, and a heavy function keeps nothing waiting. A block goes through its elements in turns.
#pragma once

#include "element/batch_prefetch.h"
#include "element/families/corners_loads.h"
#include "platform/lanes.h"

namespace kernel {

constexpr unsigned elements_in_turn = threads / element_points;
constexpr int turns = SEMTUNE_KNOB_EB / elements_in_turn;

// Multiplies a matrix of two rows with the line along one direction.
template <int Direction, class Matrix>
SEMTUNE_INLINE real along(real own, const Matrix& matrix) {
  if constexpr (Direction >= dim) {
    return 0;
  } else {
    const bool is_second = (thread_index() >> Direction & 1U) != 0;
    return fma(is_second ? matrix(1, 0) : matrix(0, 1), from_other_half<1 << Direction, true>(own),
               (is_second ? matrix(1, 1) : matrix(0, 0)) * own);
  }
}

template <int Direction, bool Transposed>
SEMTUNE_INLINE real slope(real own) {
  return along<Direction>(own, [](int i, int l) { return derivative<Transposed>(i, l); });
}

// Takes a value from an array's nodes to the points, or back.
template <class Array, bool Transposed>
SEMTUNE_INLINE real moved(real value) {
  if constexpr (Array::matrix >= 0) {
    for_each_index(Count<0, dim>{}, [&](auto direction) {
      value = along<decltype(direction)::value>(value, [](int i, int l) {
        return interpolation_table[Array::matrix + (Transposed ? l + 2 * i : i + 2 * l)];
      });
    });
  }
  return value;
}

// Holds a thread's point in one turn, with the fields' values at its node.
struct Corner {
  bool is_spare;  // spare threads repeat the last element, since every lane has to take part
  Offset element;
  Offset index;
  real values[at_least_one(fields)];

  SEMTUNE_INLINE Corner(const Arguments& arguments, int turn) {
    const auto count = static_cast<unsigned>(arguments.count);
    const unsigned position =
        block_index() * SEMTUNE_KNOB_EB + turn * elements_in_turn + thread_index() / element_points;
    is_spare = position >= count;
    element = element_at(arguments, is_spare ? count - 1 : position);
    index = element * element_points + thread_index() % element_points;
    for_each_field_array([&](auto array) {
      using Array = decltype(array);
      SEMTUNE_UNROLL
      for (int c = 0; c < Array::count; ++c)
        values[Array::first + c] = component_value<Array::array>(arguments, c, index, 0);
    });
  }
};

template <class Array>
SEMTUNE_INLINE void store_terms(const Arguments& arguments, const Corner& corner,
                                const Point& point) {
  SEMTUNE_UNROLL
  for (int c = 0; c < Array::count; ++c) {
    const int n = Array::first + c;
    const Output& terms = point.output[n];
    real sum = terms.direct;
    if constexpr (Array::has_flux)
      sum =
          total(n, slope<0, true>(terms.r) + slope<1, true>(terms.s), slope<2, true>(terms.t), sum);
    sum = moved<Array, true>(sum);
    if (corner.is_spare) continue;
    // Only an output that is not moved has had its old value added to the direct term.
    const Component<Array::array> component(arguments, c);
    component.write(corner.index, 0,
                    Array::matrix >= 0 && Array::adds ? component.get(corner.index, 0) + sum : sum);
  }
}

SEMTUNE_INLINE void evaluate_corner(const Arguments& arguments, const Corner& corner) {
  Coefficients coefficients;
  if constexpr (SEMTUNE_KNOB_TEAM == 1) {
    read_as_team(arguments, corner.index, coefficients);
  } else {
    coefficients.read(arguments, corner.index, 0);
  }
  coefficients.is_spare = corner.is_spare;
  Point point;
  for_each_field_array([&](auto array) {
    using Array = decltype(array);
    SEMTUNE_UNROLL
    for (int n = Array::first; n < Array::first + Array::count; ++n) {
      const real value = moved<Array, false>(corner.values[n]);
      point.field[n] = {value, 0, 0, 0};
      if constexpr (uses_gradients)
        point.field[n] = {value, slope<0, false>(value), slope<1, false>(value),
                          slope<2, false>(value)};
    }
  });
  Pointwise(arguments, corner.element)(location_of(thread_index() % element_points), coefficients,
                                       point);
  for_each_output_array(
      [&](auto array) { store_terms<decltype(array)>(arguments, corner, point); });
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  check_list(arguments);
  if constexpr (SEMTUNE_KNOB_PREFETCH == 1) prefetch_coefficients(arguments);
  if constexpr (SEMTUNE_KNOB_RELAY == 1) prefetch_for_successor(arguments);
  Corner next(arguments, 0);
  SEMTUNE_ROLLED
  for (int turn = 1; turn <= turns; ++turn) {
    const Corner corner = next;
    // With `ahead`, the next turn's fields are on their way while this one is worked out.
    if (SEMTUNE_KNOB_AHEAD > 0 && turn < turns) next = Corner(arguments, turn);
    evaluate_corner(arguments, corner);
    if (SEMTUNE_KNOB_AHEAD == 0 && turn < turns) next = Corner(arguments, turn);
  }
}

}  // namespace kernel
