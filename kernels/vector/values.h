// How the pointwise vector families load, evaluate and store their values.
#pragma once

#include "numbering/sums.h"
#include "vector/function.h"

namespace kernel {

#if SEMTUNE_BYTEWISE
using Value = unsigned char;
using Word = unsigned;  // a bytewise function may be given several bytes at once
#else
using Value = real;
using Word = real;
#endif

constexpr bool is_plain_vector(int input) {
  return per_point(input) && !per_node(input) && !is_summed(input);
}

// Holds `Length` neighbouring values of each array. `first` is the first one's place, in units of
// T.
template <class T, int Length>
class Operands {
 public:
  SEMTUNE_INLINE void read(const Arguments& arguments, int64 first) {
    SEMTUNE_UNROLL
    for (int n = 0; n < outputs; ++n)
      output_[n] = in_place(n) ? run_at(arguments.output[n], first) : Values{};
    SEMTUNE_UNROLL
    for (int n = 0; n < inputs; ++n)
      input_[n] = is_plain_vector(n) ? run_at(arguments.input[n], first) : Values{};
#if SEMTUNE_INDEX_ARRAYS > 0
    const int* const table = index_array(arguments, 0);
    NodeSum sums[inputs][Length];
    for_each_numbered([&](int n, int q) {
      if (per_node(n)) input_[n].value[q] = arguments.input[n][table[first + q]];
      if (is_summed(n)) sums[n][q].start(table, first + q, arguments.input[n]);
    });
    for_each_numbered([&](int n, int q) {
      if (is_summed(n)) input_[n].value[q] = sums[n][q].finish(table, arguments.input[n]);
    });
#endif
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
      store_run(reinterpret_cast<Values*>(reinterpret_cast<T*>(arguments.output[n]) + first),
                output_[n]);
    }
  }

 private:
  using Values = Run<T, Length>;

  static SEMTUNE_INLINE Values run_at(const real* array, int64 first) {
    return load_run(reinterpret_cast<const Values*>(reinterpret_cast<const T*>(array) + first));
  }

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
    if (is_plain_vector(n) && !is_aligned<Bytes>(arguments.input[n])) aligned = false;
  }
  SEMTUNE_UNROLL
  for (int n = 0; n < outputs; ++n) {
    if (!reduction::is_one(n) && !is_aligned<Bytes>(arguments.output[n])) aligned = false;
  }
  return aligned;
}

}  // namespace kernel
