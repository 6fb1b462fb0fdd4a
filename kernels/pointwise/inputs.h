// How the inputs of an element operator or a vector kernel become its function's arguments.
#pragma once

#include "common/components.h"

namespace kernel {

constexpr bool is_table(int input) { return bit(table_inputs, input); }
constexpr int values_of(int input) { return array_specs[first_input + input].values; }

// A point's values are kept side by side: each input has one for each of its components.
template <int Input>
constexpr int first_value_of() {
  constexpr int first = components_between(first_input, first_input + Input);
  return first;
}
constexpr int input_values = at_least_one(first_value_of<inputs>());

// Gives access to one per-element or uniform input. A short one is copied, so that the compiler can
// see that it does not change, and works out whatever follows from it once for a thread's points.
template <int Input>
class TableInput {
 public:
  template <class Element>
  SEMTUNE_INLINE TableInput(const Arguments& arguments, Element element)
      : source_(arguments.input(Input)
                    .from(bit(inputs_on(Domain::element), Input) ? element * size : 0)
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
#elif defined(SEMTUNE_POINTS_1D)
  // A uniform input with a value for each point of a line is most likely indexed by the point.
  // Registers cannot be indexed, so a copy would send every input's copy to scratch memory.
  static constexpr bool is_along_line =
      size == SEMTUNE_POINTS_1D && !bit(inputs_on(Domain::element), Input);
  static constexpr int copied = size <= 32 && !is_along_line ? size : 0;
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
  SEMTUNE_INLINE decltype(auto) argument(const Value& at_point) const {
    if constexpr (array_specs[first_input + Input].length == 0) {
      return Value{at_point};
    } else {
      return parameter_from<first_input + Input>(at_point);
    }
  }
};

// Stands for whatever struct the function takes, by value or by constant reference. The check of
// the declaration compares its size.
struct AnyStruct {
  const unsigned char* bytes;

  template <class T, class = int T::*>
  SEMTUNE_INLINE operator T&&() const {
    static_assert(alignof(T) <= 8, "a struct of constants may be aligned to at most 8 bytes");
    return static_cast<T&&>(*reinterpret_cast<T*>(const_cast<unsigned char*>(bytes)));
  }
};

constexpr bool is_struct(int input) {
  return bit(host_inputs, input) && array_specs[first_input + input].type == ValueType::byte;
}

// Refers to a struct among the kernel's arguments. Each starts at a multiple of 8 bytes.
template <int Input>
class StructInput {
 public:
  template <class Given>
  SEMTUNE_INLINE StructInput(const Given& arguments, uint64 /*element*/)
      : bytes_(arguments.constants() + Index<start()>::value) {}

  template <class Value>
  SEMTUNE_INLINE AnyStruct argument(const Value& /*at_point*/) const {
    return {bytes_};
  }

 private:
  static constexpr int start() {
    int bytes = 0;
    for (int n = 0; n < Input; ++n) bytes += is_struct(n) ? 8 * covering(values_of(n), 8) : 0;
    return bytes;
  }

  const unsigned char* bytes_;
};

template <int Input>
using HeldInput = typename Choice<is_struct(Input), StructInput<Input>, ScalarInput<Input>>::Type;

template <int Input>
using BoundInput = typename Choice<
    per_point(Input), PointInput<Input>,
    typename Choice<is_table(Input), TableInput<Input>, HeldInput<Input>>::Type>::Type;

}  // namespace kernel
