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
  return per_point(input) && !per_mesh_node(input) && !is_summed(input) &&
         bit(plain_arrays, first_input + input);
}

// Holds `Length` neighbouring values of each array. `first` is the first one's place, in units of
// T.
template <class T, int Length>
class Operands {
 public:
  SEMTUNE_INLINE void read(const Arguments& arguments, int64 first) {
    for_each_index(Count<0, outputs>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      if constexpr (!in_place(n)) {
        for_each_value<n>([&](int c, int q) { output_[first_result_of<n> + c].value[q] = 0; });
      } else if constexpr (bit(plain_arrays, n)) {
        output_[first_result_of<n>] = arguments.output(n).template read_run<Values>(first);
      } else {
        read_one_by_one<n>(arguments, output_ + first_result_of<n>,
                           [&](int q) { return first + q; });
      }
    });
    for_each_index(Count<0, inputs>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      Values* const values = input_ + first_value_of<n>();
      if constexpr (is_plain_vector(n)) {
        *values = arguments.input(n).template read_run<Values>(first);
      } else if constexpr (per_mesh_node(n)) {
        read_one_by_one<first_input + n>(arguments, values, [&](int q) {
          return static_cast<unsigned>(arguments.indices(0)[first + q]);
        });
      } else if constexpr (!per_point(n)) {
        *values = {};
      } else if constexpr (!is_summed(n)) {
        read_one_by_one<first_input + n>(arguments, values, [&](int q) { return first + q; });
      }
    });
    read_sums<0>(arguments, first);
  }

  // Evaluates value q, and adds its terms to the partial results.
  SEMTUNE_INLINE void evaluate(const Pointwise& function, int q, reduction::Partials& partials) {
    Place<T> place;
    SEMTUNE_UNROLL
    for (int n = 0; n < output_values; ++n) place.output[n] = output_[n].value[q];
    SEMTUNE_UNROLL
    for (int n = 0; n < first_value_of<inputs>(); ++n) place.input[n] = input_[n].value[q];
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
    for (int n = 0; n < output_values; ++n) output_[n].value[q] = place.output[n];
  }

  SEMTUNE_INLINE void write(const Arguments& arguments, int64 first) const {
    for_each_index(Count<0, outputs>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      if constexpr (!bit(plain_arrays, n)) {
        for_each_value<n>([&](int c, int q) {
          Component<n>(arguments, c)
              .set(uint64(first + q), 0, output_[first_result_of<n> + c].value[q]);
        });
      } else if constexpr (!reduction::is_one(n)) {
        arguments.output(n).write_run(first, output_[first_result_of<n>]);
      }
    });
  }

 private:
  using Values = Run<T, Length>;

  // Calls body(component, q) for this run's values of array N.
  template <int N, class Body>
  static SEMTUNE_INLINE void for_each_value(const Body& body) {
    constexpr int components = components_of(array_specs[N]);
    SEMTUNE_UNROLL
    for (int n = 0; n < components * Length; ++n) body(n % components, n / components);
  }

  template <int N, class PlaceOf>
  static SEMTUNE_INLINE void read_one_by_one(const Arguments& arguments, Values* values,
                                             const PlaceOf& place_of) {
    for_each_value<N>([&](int c, int q) {
      values[c].value[q] = Component<N>(arguments, c).get(uint64(place_of(q)), 0);
    });
  }

  // The sums of this input and of all later ones are started before any is finished.
  template <int Input>
  SEMTUNE_INLINE void read_sums(const Arguments& arguments, int64 first) {
    if constexpr (Input < inputs && is_summed(Input)) {
      constexpr int n = first_input + Input;
      const int* const table = arguments.indices(0);
      const auto value = [&](unsigned point, int c) {
        return Component<n>(arguments, c).get(point, 0);
      };
      NodeSum<components_of(array_specs[n])> sums[Length];
      SEMTUNE_UNROLL
      for (int q = 0; q < Length; ++q) sums[q].start(table, first + q, value);
      read_sums<Input + 1>(arguments, first);
      SEMTUNE_UNROLL
      for (int q = 0; q < Length; ++q) sums[q].finish(table, value);
      for_each_value<n>(
          [&](int c, int q) { input_[first_value_of<Input>() + c].value[q] = sums[q][c]; });
    } else if constexpr (Input < inputs) {
      read_sums<Input + 1>(arguments, first);
    }
  }

  Values output_[output_values];
  Values input_[input_values];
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
    if (!reduction::is_one(n) && bit(plain_arrays, n) && !arguments.output(n).is_aligned(Bytes))
      aligned = false;
  }
  return aligned;
}

}  // namespace kernel
