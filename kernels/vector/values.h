// How the pointwise vector families load, evaluate and store their values.
#pragma once

#include "numbering/sums.h"
#include "vector/function.h"

namespace kernel {

constexpr bool is_bytewise = array_specs[0].type == ValueType::byte;
using Value = Choice<is_bytewise, unsigned char, real>::Type;
// A bytewise function may be given several bytes at once.
using Word = Choice<is_bytewise, unsigned, real>::Type;

constexpr bool is_plain_vector(int input) {
  return per_point(input) && !per_mesh_node(input) && !is_summed(input);
}

// Holds `Length` neighbouring values of each array. `first` is the first one's place, in units of
// T.
template <class T, int Length>
class Operands {
 public:
  SEMTUNE_INLINE void read(const Arguments& arguments, int64 first) {
    SEMTUNE_UNROLL
    for (int n = 0; n < outputs; ++n)
      output_[n] = in_place(n) ? arguments.output(n).read_run<Values>(first) : Values{};
    SEMTUNE_UNROLL
    for (int n = 0; n < inputs; ++n)
      input_[n] = is_plain_vector(n) ? arguments.input(n).read_run<Values>(first) : Values{};
    if constexpr (index_arrays > 0) {
      const int* const table = arguments.indices(0);
      NodeSum sums[at_least_one(inputs)][Length];
      for_each_numbered([&](int n, int q) {
        if (per_mesh_node(n)) input_[n].value[q] = arguments.input(n)[table[first + q]];
        if (is_summed(n)) sums[n][q].start(table, first + q, arguments.input(n));
      });
      for_each_numbered([&](int n, int q) {
        if (is_summed(n)) input_[n].value[q] = sums[n][q].finish(table, arguments.input(n));
      });
    }
  }

  // Evaluates value q, and adds its terms to the partial results.
  SEMTUNE_INLINE void evaluate(const Pointwise& function, int q, reduction::Partials& partials) {
    Place<T> place;
    SEMTUNE_UNROLL
    for (int n = 0; n < outputs; ++n) place.output[n] = output_[n].value[q];
    SEMTUNE_UNROLL
    for (int n = 0; n < inputs; ++n) place.input[n] = input_[n].value[q];
    if constexpr (SEMTUNE_CONTINUES_SUM == 1) {
      place.terms.of[0] = partials.of[0];
      function(place);
      partials.of[0] = place.terms.of[0];
    } else {
      place.terms.clear();
      function(place);
      partials.add(place.terms);
    }
    SEMTUNE_UNROLL
    for (int n = 0; n < outputs; ++n) output_[n].value[q] = place.output[n];
  }

  SEMTUNE_INLINE void write(const Arguments& arguments, int64 first) const {
    SEMTUNE_UNROLL
    for (int n = 0; n < outputs; ++n) {
      if (reduction::is_one(n)) continue;
      arguments.output(n).write_run(first, output_[n]);
    }
  }

 private:
  using Values = Run<T, Length>;

  template <class Body>
  static SEMTUNE_INLINE void for_each_numbered(const Body& body) {
    SEMTUNE_UNROLL
    for (int n = 0; n < inputs * Length; ++n) body(n / Length, n % Length);
  }

  Values output_[outputs];
  Values input_[at_least_one(inputs)];
};

SEMTUNE_INLINE void process_value(const Arguments& arguments, const Pointwise& function, int64 q,
                                  reduction::Partials& partials) {
  Operands<Value, 1> operands;
  operands.read(arguments, q);
  operands.evaluate(function, 0, partials);
  operands.write(arguments, q);
}

template <int Bytes>
SEMTUNE_INLINE bool all_are_aligned(const Arguments& arguments) {
  bool aligned = true;
  SEMTUNE_UNROLL
  for (int n = 0; n < inputs; ++n) {
    if (is_plain_vector(n) && !arguments.input(n).is_aligned(Bytes)) aligned = false;
  }
  SEMTUNE_UNROLL
  for (int n = 0; n < outputs; ++n) {
    if (!reduction::is_one(n) && !arguments.output(n).is_aligned(Bytes)) aligned = false;
  }
  return aligned;
}

}  // namespace kernel
