// How a vector kernel's function is called.
#pragma once

#include "common/runs.h"
#include "pointwise/inputs.h"
#include "pointwise/reductions.h"

// The operator's source, which defines kernel::op::pointwise.
#include "operator.h"

namespace kernel {

template <int Output>
constexpr int first_result_of = components_between(0, Output);
constexpr int output_values = first_result_of<outputs>;

// Holds what the function takes and gives at one place of the arrays, one component after another.
template <class T>
struct Place {
  T output[output_values];
  T input[input_values];
  reduction::PointTerms terms;

  template <int Output>
  SEMTUNE_INLINE auto& parameter() {
    if constexpr (reduction::is_one(Output)) {
      return terms.of[Index<reduction::number_of(Output)>::value];
    } else {
      return parameter_from<Output>(output[first_result_of<Output>]);
    }
  }
};

// Calls the operator's function with the call's scalars.
template <int... Input>
class Evaluator : BoundInput<Input>... {
 public:
  SEMTUNE_INLINE explicit Evaluator([[maybe_unused]] const Arguments& arguments)
      : BoundInput<Input>(arguments, 0)... {}

  template <class T>
  SEMTUNE_INLINE void operator()(Place<T>& place) const {
    call(place, Count<0, outputs>{});
  }

 private:
  template <class T, int... Output>
  SEMTUNE_INLINE void call(Place<T>& place, Indices<Output...> /*outputs*/) const {
    op::pointwise(place.template parameter<Output>()...,
                  BoundInput<Input>::argument(place.input[first_value_of<Input>()])...);
  }
};

template <int... Input>
SEMTUNE_INLINE Evaluator<Input...> evaluator_for(Indices<Input...>);

using Pointwise = decltype(evaluator_for(Count<0, inputs>{}));

}  // namespace kernel
