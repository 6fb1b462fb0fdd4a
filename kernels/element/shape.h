// The shape that all element operators share, as the families see it.
#pragma once

#include "common/indices.h"
#include "element/basis.h"
#include "element/point.h"
#include "platform/memory.h"

// The operator's source, which defines kernel::op::pointwise.
#include "operator.h"

namespace kernel {

constexpr int at_least_one(int n) { return n > 0 ? n : 1; }

// The first `fields` inputs are differentiated. The others are its coefficients.
constexpr int fields = SEMTUNE_FIELDS;
constexpr bool any_flux = SEMTUNE_FLUX_OUTPUTS != 0;
// An output with both kinds of term has to keep its direct one until the fluxes are summed.
constexpr int direct_slots = (SEMTUNE_FLUX_OUTPUTS & SEMTUNE_DIRECT_OUTPUTS) != 0 ? outputs : 0;
constexpr int flux_slots = any_flux ? outputs : 0;
// Storage for the gradient of field n is used again for the fluxes of output n.
constexpr int slots = at_least_one(fields > flux_slots ? fields : flux_slots);

constexpr bool has_flux(int output) { return bit(SEMTUNE_FLUX_OUTPUTS, output); }
constexpr bool has_direct(int output) { return bit(SEMTUNE_DIRECT_OUTPUTS, output); }
constexpr bool per_element(int input) { return bit(SEMTUNE_ELEMENT_INPUTS, input); }
constexpr int values_of(int input) {
  constexpr int values[] = {SEMTUNE_INPUT_VALUES};
  return values[input];
}

// Holds the per-point coefficients at one point, by input number.
struct Coefficients {
  real value[inputs];

  SEMTUNE_INLINE void read(const Arguments& arguments, unsigned first, int step) {
    SEMTUNE_UNROLL
    for (int n = fields; n < inputs; ++n) {
      if (per_point(n)) value[n] = load(locate(arguments.input[n], first, step));
    }
  }
};

// Gives access to one per-element or uniform input. A short one is copied, so that the compiler can
// see that it does not change, and works out whatever follows from it once for a thread's points.
template <int Input>
class Table {
 public:
  SEMTUNE_INLINE Table(const Arguments& arguments, unsigned element)
      : source_(arguments.input[Input] + (per_element(Input) ? element * size : 0)) {
    SEMTUNE_UNROLL
    for (int n = 0; n < copied; ++n) copy_[n] = load(source_ + n);
  }

  SEMTUNE_INLINE auto argument(const Coefficients& coefficients) const {
    if constexpr (per_point(Input)) {
      return coefficients.value[Input];
    } else {
      return copied > 0 ? copy_ : source_;
    }
  }

 private:
  static constexpr int size = values_of(Input);
  static constexpr int copied = !per_point(Input) && size <= 32 ? size : 0;
  const real* source_;
  real copy_[at_least_one(copied)];
};

// Holds the fields that go into the function at one point, and the terms that come out.
struct Point {
  Field field[at_least_one(fields)];
  Output output[outputs];
};

// Calls the operator's function with one element's tables.
template <int... Input>
class Evaluator : Table<Input>... {
 public:
  SEMTUNE_INLINE Evaluator([[maybe_unused]] const Arguments& arguments,
                           [[maybe_unused]] unsigned element)
      : Table<Input>(arguments, element)... {}

  SEMTUNE_INLINE void operator()(const Node& node, const Coefficients& coefficients,
                                 Point& point) const {
    SEMTUNE_UNROLL
    for (Output& output : point.output) output = Output{};
#if SEMTUNE_INDEPENDENT
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      op::pointwise(node, point.output[n], point.field[n], Table<Input>::argument(coefficients)...);
    }
#else
    call(node, coefficients, point, Count<0, outputs>{}, Count<0, fields>{});
#endif
  }

 private:
  template <int... Out, int... In>
  SEMTUNE_INLINE void call(const Node& node, [[maybe_unused]] const Coefficients& coefficients,
                           Point& point, Indices<Out...> /*outputs*/,
                           Indices<In...> /*fields*/) const {
    op::pointwise(node, point.output[Out]..., point.field[In]...,
                  Table<Input>::argument(coefficients)...);
  }
};

template <int... Input>
SEMTUNE_INLINE Evaluator<Input...> evaluator_for(Indices<Input...>);

// The operator's function, bound to one element.
using Pointwise = decltype(evaluator_for(Count<fields, inputs>{}));

SEMTUNE_INLINE Node node_at(int i, int j, int k) {
  const real w3 = weight_table[i] * weight_table[j] * weight_table[k];
#if defined(SEMTUNE_NODES)
  return {i, j, k, w3, node_table[i], node_table[j], node_table[k]};
#else
  return {i, j, k, w3};
#endif
}

// The result is ((r + s) + t) + direct in every family.
template <class Value>
SEMTUNE_INLINE Value total(int output, Value r_plus_s, Value t, const Value& direct) {
  return has_direct(output) ? (r_plus_s + t) + direct : r_plus_s + t;
}

}  // namespace kernel
