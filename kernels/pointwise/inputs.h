// How the inputs of an element operator or a vector kernel become its function's arguments.
#pragma once

#include "common/indices.h"
#include "platform/bits.h"
#include "platform/memory.h"

namespace kernel {

constexpr bool per_element(int input) { return bit(SEMTUNE_ELEMENT_INPUTS, input); }
constexpr bool is_host_scalar(int input) { return bit(SEMTUNE_HOST_INPUTS, input); }
constexpr bool is_result(int input) { return bit(SEMTUNE_RESULT_INPUTS, input); }
// These two are read through a numbering, and then passed like any input per point.
constexpr bool per_node(int input) { return bit(SEMTUNE_NODE_INPUTS, input); }
constexpr bool is_summed(int input) { return bit(SEMTUNE_SUMMED_INPUTS, input); }
constexpr bool is_table(int input) {
  return !per_point(input) && !is_host_scalar(input) && !is_result(input);
}
constexpr int values_of(int input) {
  constexpr int values[] = {SEMTUNE_INPUT_VALUES};
  return values[input];
}

// Gives access to one per-element or uniform input. A short one is copied, so that the compiler can
// see that it does not change, and works out whatever follows from it once for a thread's points.
template <int Input>
class TableInput {
 public:
  template <class Element>
  SEMTUNE_INLINE TableInput(const Arguments& arguments, Element element)
      : source_(arguments.input[Input] + (per_element(Input) ? element * size : 0)) {
    SEMTUNE_UNROLL
    for (int n = 0; n < copied; ++n) copy_[n] = load(source_ + n);
  }

  template <class Value>
  SEMTUNE_INLINE const real* argument(const Value& /*at_point*/) const {
    return copied > 0 ? copy_ : source_;
  }

 private:
  static constexpr int size = values_of(Input);
#if defined(SEMTUNE_TABLES_STAY_IN_PLACE)
  static constexpr int copied = 0;
#else
  static constexpr int copied = size <= 32 ? size : 0;
#endif
  const real* source_;
  real copy_[at_least_one(copied)];
};

// Holds a double from the device, or from the host. The latter arrives in the place of a pointer.
template <int Input>
class ScalarInput {
 public:
  SEMTUNE_INLINE ScalarInput(const Arguments& arguments, uint64 /*element*/)
      : value_(is_host_scalar(Input) ? with_bits_of<double>(arguments.input[Input])
                                     : *reinterpret_cast<const double*>(arguments.input[Input])) {}

  template <class Value>
  SEMTUNE_INLINE double argument(const Value& /*at_point*/) const {
    return value_;
  }

 private:
  double value_;
};

// Passes on the value that a family has loaded for the point.
template <int Input>
struct PointInput {
  SEMTUNE_INLINE PointInput(const Arguments& /*arguments*/, uint64 /*element*/) {}

  template <class Value>
  SEMTUNE_INLINE Value argument(const Value& at_point) const {
    return at_point;
  }
};

template <int Input>
using BoundInput = typename Choice<
    per_point(Input), PointInput<Input>,
    typename Choice<is_table(Input), TableInput<Input>, ScalarInput<Input>>::Type>::Type;

}  // namespace kernel
