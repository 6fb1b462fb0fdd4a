// diagonal: the diagonal of a linear operator, or its blocks at each node, on a batch of elements.
//
// At a point, the function takes the unknown's value and derivatives to the output's terms. Calling
// it with a 1 for each of those in turn gives the columns of that small matrix. The entry for a
// node is the sum, over the points and over that matrix, of each entry times the node's polynomial
// or its derivative, twice. Such a product has a factor for each direction, so it is summed as a
// restriction is, with one of three matrices along each direction.
#pragma once

#include "element/batch.h"

namespace kernel {

// The operator's source ends with `respond`, which calls its function with only the unknown's
// output. The terms are numbered 0 for the direct one, and then by their direction from 1.
constexpr int unknowns = SEMTUNE_UNKNOWNS;
constexpr int first_term = SEMTUNE_FIRST_TERM;
constexpr int end_term = SEMTUNE_END_TERM;
constexpr int terms_at_a_time = lesser(SEMTUNE_KNOB_TERMS, end_term - first_term);
constexpr DiagonalLayout layout{cube_layout, terms_at_a_time};
constexpr int sum_cube = fields;
constexpr int term_cube = fields + 1;
using Entries = Slots<0>;

// It has the squares of the polynomials at the points, their products with their derivatives, and
// the squares of those.
SEMTUNE_TABLE real product_table[3 * points_1d * Entries::side] = {SEMTUNE_PRODUCTS};

// Lays out the shared memory.
struct DiagonalMemory {
  real values[layout.values];
};

template <int Term, class FieldOrOutput>
SEMTUNE_INLINE real& slope_of(FieldOrOutput& terms) {
  return Term == 1 ? terms.r : Term == 2 ? terms.s : terms.t;
}

// Gives the terms of one component of the output, for a 1 in one term of one of the unknown's.
template <int Given, int... In>
SEMTUNE_INLINE Output response_at(const Arguments& arguments, const Batch& batch,
                                  const BatchPlace& place, int row, int column,
                                  Indices<In...> /*fields*/) {
  Coefficients coefficients;
  coefficients.read(arguments, place.index, 0);
  Point point;
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) point.field[n] = batch.field_at(n, place);
  Field unit[unknowns] = {};
  Output response[unknowns] = {};
  SEMTUNE_UNROLL
  for (int c = 0; c < unknowns; ++c)
    (Given == 0 ? unit[c].value : slope_of<Given>(unit[c])) = c == column ? 1 : 0;
  Pointwise(arguments, place.element).with_coefficients(coefficients, [&](auto&&... given) {
    respond(location_of(place.q), response, unit, point.parameter<In>()..., given...);
  });
  Output chosen = response[0];
  SEMTUNE_UNROLL
  for (int c = 1; c < unknowns; ++c) chosen = c == row ? response[c] : chosen;
  return chosen;
}

// Adds to the sums what the terms from `First` give, for one term of the unknown.
template <int Given, int First>
SEMTUNE_INLINE void add_terms(const Arguments& arguments, const Batch& batch, int row, int column) {
  using Some = Count<First, lesser(First + terms_at_a_time, end_term)>;
  batch.for_each_place<points_1d, false>([&](int /*turn*/, const BatchPlace& place) {
    Output response = response_at<Given>(arguments, batch, place, row, column, FieldArrays{});
    for_each_index(Some{}, [&](auto index) {
      constexpr int term = decltype(index)::value;
      batch.cube(term_cube + term - First)[place.in_cube] =
          term == 0 ? response.direct : slope_of<term>(response);
    });
  });
  batch_barrier();
  Batch::towards_nodes([&](auto along) {
    for_each_index(Some{}, [&](auto index) {
      constexpr int direction = decltype(along)::value;
      constexpr int term = decltype(index)::value;
      constexpr int slopes = (term == direction + 1 ? 1 : 0) + (Given == direction + 1 ? 1 : 0);
      batch.multiply_lines<direction, Entries::side, points_1d, Entries::side, 1>(
          term_cube + term - First, term_cube + term - First,
          [](int l, int q) { return product_table[q + points_1d * (l + Entries::side * slopes)]; });
    });
  });
  batch.for_each_place<Entries::side, false>([&](int /*turn*/, const BatchPlace& place) {
    real sum = Given == 0 && First == first_term ? 0 : batch.cube(sum_cube)[place.in_cube];
    for_each_index(Some{}, [&](auto index) {
      sum += batch.cube(term_cube + decltype(index)::value - First)[place.in_cube];
    });
    batch.cube(sum_cube)[place.in_cube] = sum;
  });
  batch_barrier();
}

SEMTUNE_INLINE void run_batch(const Arguments& arguments, DiagonalMemory& memory, unsigned number) {
  constexpr int rounds = covering(end_term - first_term, terms_at_a_time);
  const Batch batch(arguments, memory.values, number);
  batch.read_fields();
  SEMTUNE_ROLLED
  for (int entry = 0; entry < Entries::count; ++entry) {
    const int row = Entries::count == unknowns ? entry : entry / unknowns;
    for_each_index(Count<0, (dim + 1) * rounds>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      add_terms<n / rounds, first_term + n % rounds * terms_at_a_time>(arguments, batch, row,
                                                                       entry % unknowns);
    });
    batch.for_each_place<Entries::side, false>([&](int /*turn*/, const BatchPlace& place) {
      batch.store_node<Entries>(entry, place, batch.cube(sum_cube)[place.in_cube]);
    });
  }
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  alignas(64) DiagonalMemory memory;
  for (int64 number = begin; number < end; ++number) run_batch(arguments, memory, number);
}
#else
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  check_list(arguments);
  run_batch(arguments, shared_memory<DiagonalMemory>(), block_index());
}
#endif

}  // namespace kernel
