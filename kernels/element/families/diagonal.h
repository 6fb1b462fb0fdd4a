// diagonal: the diagonal of a linear operator, or its blocks at each node, on a batch of elements.
//
// At a point, the function takes the unknown's value and derivatives to the output's terms. Calling
// it with a 1 for each of those in turn gives the columns of that small matrix. The entry for a
// node is the sum, over the points and over that matrix, of each entry times the node's polynomial
// or its derivative, twice. Such a product has a factor for each direction, so it is summed as a
// restriction is, with one of three matrices along each direction. An entry and its mirror image
// have the same factors, so they are added first.
#pragma once

#include "element/batch.h"
#include "platform/bits.h"

namespace kernel {

// The operator's source ends with `respond`, which calls its function with only the unknown's
// output. The terms are numbered 0 for the direct one, and then by their direction from 1.
constexpr int unknowns = SEMTUNE_UNKNOWNS;
constexpr int first_term = SEMTUNE_FIRST_TERM;
constexpr int end_term = SEMTUNE_END_TERM;
constexpr TermPairs pairs{dim, first_term, end_term};
constexpr int pairs_at_a_time = lesser(SEMTUNE_KNOB_TERMS, pairs.count);
constexpr int pair_count = pairs.count;
template <int Pair>
constexpr int lower_term = pairs.lower[Pair];
template <int Pair>
constexpr int upper_term = pairs.upper[Pair];
constexpr DiagonalLayout layout{cube_layout, pairs_at_a_time};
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

// Numbers one of a node's entries at run time, as an Index does when compiling.
struct AnyEntry {
  int value;
};

template <int Term>
SEMTUNE_INLINE real term_of(const Output& terms) {
  return Term == 0 ? terms.direct : Term == 1 ? terms.r : Term == 2 ? terms.s : terms.t;
}

// A choice between two structs would become one between their addresses, and AMD's compiler would
// then keep both in scratch memory.
SEMTUNE_INLINE Output one_of(bool is_first, const Output& a, const Output& b) {
  const auto pick = [&](real of_a, real of_b) { return is_first ? of_a : of_b; };
  return {pick(a.direct, b.direct), pick(a.r, b.r), pick(a.s, b.s), pick(a.t, b.t)};
}

// Gives the terms of one component of the output at one point, for given terms of one of the
// unknown's.
template <class Entry>
class Responses {
 public:
  SEMTUNE_INLINE Responses(const Arguments& arguments, const Batch& batch, const BatchPlace& place,
                           Entry entry)
      : function_(arguments, place.element), q_(place.q), entry_(entry) {
    coefficients_.read(arguments, place.index, 0);
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) point_.field[n] = batch.field_at(n, place);
  }

  // Gives them for a 1 in each term. The calls stand together so that the compiler shares what they
  // have in common, and drops those that are not used.
  SEMTUNE_INLINE void to_each_term(Output* responses) {
    bool reads_value = true;
    // The function is linear, so a NaN shows in its result unless it ignores the value.
    if constexpr (SEMTUNE_KNOB_PROBE == 1) {
      responses[0] = {};
      responses[1] = to({with_bits_of<float>(0x7fc00000U), 1, 0, 0}, FieldArrays{});
      const real sum = responses[1].direct + responses[1].r + responses[1].s + responses[1].t;
      reads_value = sum != sum;
    }
    if (reads_value) {
      responses[0] = to({1, 0, 0, 0}, FieldArrays{});
      responses[1] = to({0, 1, 0, 0}, FieldArrays{});
    }
    if constexpr (dim > 1) responses[2] = to({0, 0, 1, 0}, FieldArrays{});
    if constexpr (dim > 2) responses[3] = to({0, 0, 0, 1}, FieldArrays{});
  }

 private:
  template <int... In>
  SEMTUNE_INLINE Output to(const Field& terms, Indices<In...> /*fields*/) {
    const int row = Entries::count == unknowns ? entry_.value : entry_.value / unknowns;
    Field unknown[unknowns];
    Output response[unknowns] = {};
    SEMTUNE_UNROLL
    for (int c = 0; c < unknowns; ++c) unknown[c] = c == entry_.value % unknowns ? terms : Field{};
    // The function may take its fields by reference, and change them.
    Point fresh = point_;
    function_.with_coefficients(coefficients_, [&](auto&&... given) __attribute__((always_inline)) {
      respond(location_of(q_), response, unknown, fresh.parameter<In>()..., given...);
    });
    Output chosen = response[0];
    SEMTUNE_UNROLL
    for (int c = 1; c < unknowns; ++c) chosen = one_of(c == row, response[c], chosen);
    return chosen;
  }

  Pointwise function_;
  unsigned q_;
  Entry entry_;
  Coefficients coefficients_;
  Point point_;
};

template <int Pair>
SEMTUNE_INLINE real entry_for(const Output* to_each_term) {
  constexpr int lower = lower_term<Pair>;
  constexpr int upper = upper_term<Pair>;
  if constexpr (upper >= end_term) return term_of<lower>(to_each_term[upper]);
  if constexpr (lower < first_term || lower == upper) return term_of<upper>(to_each_term[lower]);
  return term_of<upper>(to_each_term[lower]) + term_of<lower>(to_each_term[upper]);
}

// Adds to the sums what the pairs from `First` give.
template <int First, class Entry>
SEMTUNE_INLINE void add_pairs(const Arguments& arguments, const Batch& batch, Entry entry) {
  using Some = Count<First, lesser(First + pairs_at_a_time, pair_count)>;
  batch.for_each_place<points_1d, false>([&](int /*turn*/, const BatchPlace& place) {
    Output to_each_term[dim + 1];
    Responses<Entry>(arguments, batch, place, entry).to_each_term(to_each_term);
    for_each_index(Some{}, [&](auto index) {
      constexpr int pair = decltype(index)::value;
      batch.cube(term_cube + pair - First)[place.in_cube] = entry_for<pair>(to_each_term);
    });
  });
  batch_barrier();
  Batch::towards_nodes([&](auto along) {
    for_each_index(Some{}, [&](auto index) {
      constexpr int direction = decltype(along)::value;
      constexpr int pair = decltype(index)::value;
      constexpr int slopes =
          (lower_term<pair> == direction + 1 ? 1 : 0) + (upper_term<pair> == direction + 1 ? 1 : 0);
      batch.multiply_lines<direction, Entries::side, points_1d, Entries::side, 1>(
          term_cube + pair - First, term_cube + pair - First,
          [](int l, int q) { return product_table[q + points_1d * (l + Entries::side * slopes)]; });
    });
  });
  batch.for_each_place<Entries::side, false>([&](int /*turn*/, const BatchPlace& place) {
    real sum = First == 0 ? 0 : batch.cube(sum_cube)[place.in_cube];
    for_each_index(Some{}, [&](auto index) {
      sum += batch.cube(term_cube + decltype(index)::value - First)[place.in_cube];
    });
    batch.cube(sum_cube)[place.in_cube] = sum;
  });
  batch_barrier();
}

template <class Entry>
SEMTUNE_INLINE void assemble(const Arguments& arguments, const Batch& batch, Entry entry) {
  for_each_index(Count<0, covering(pair_count, pairs_at_a_time)>{}, [&](auto round) {
    add_pairs<decltype(round)::value * pairs_at_a_time>(arguments, batch, entry);
  });
  batch.for_each_place<Entries::side, false>([&](int /*turn*/, const BatchPlace& place) {
    batch.store_node<Entries>(entry.value, place, batch.cube(sum_cube)[place.in_cube]);
  });
}

SEMTUNE_INLINE void run_batch(const Arguments& arguments, DiagonalMemory& memory, unsigned number) {
  const Batch batch(arguments, memory.values, number);
  batch.read_fields();
  // With code of its own for each entry, the compiler drops what only the other components need.
  if constexpr (SEMTUNE_KNOB_UNROLL == 1) {
    for_each_index(Count<0, Entries::count>{},
                   [&](auto entry) { assemble(arguments, batch, entry); });
  } else {
    SEMTUNE_ROLLED
    for (int entry = 0; entry < Entries::count; ++entry)
      assemble(arguments, batch, AnyEntry{entry});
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
