// How the inputs of an element operator or a vector kernel become its function's arguments.
#pragma once

#include "common/arrays.h"

namespace kernel {

constexpr bool is_table(int input) { return bit(table_inputs, input); }
constexpr int values_of(int input) { return array_specs[first_input + input].values; }

// Gives access to one per-element or uniform input. A short one is copied, so that the compiler can
// see that it does not change, and works out whatever follows from it once for a thread's points.
template <int Input>
class TableInput {
 public:
  template <class Element>
  SEMTUNE_INLINE TableInput(const Arguments& arguments, Element element)
      : source_(arguments.input(Input)
                    .from(bit(inputs_on<Domain::element>, Input) ? element * size : 0)
                    .as()) {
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

// Holds a double from the device, or from the host.
template <int Input>
class ScalarInput {
 public:
  SEMTUNE_INLINE ScalarInput(const Arguments& arguments, uint64 /*element*/)
      : value_(arguments.scalar(Input)) {}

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
