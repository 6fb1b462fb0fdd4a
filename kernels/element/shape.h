// The shape that all element operators share, as the families see it.
#pragma once

#include "element/basis.h"
#include "element/point.h"
#include "pointwise/inputs.h"
#include "pointwise/reductions.h"
#include "tensor/list.h"
#include "with_host/element_layouts.h"

// The operator's source, which defines kernel::op::pointwise.
#include "operator.h"

namespace kernel {

constexpr ElementShape shape{nodes_1d, points_1d, sizeof(real), two_sizes, array_specs};
// The first `fields` inputs are differentiated. The others are its coefficients.
constexpr int fields = shape.fields;
constexpr bool uses_gradients = shape.uses_gradients;
// The outputs with a value at every point are numbered apart from the reductions.
constexpr int point_outputs = shape.point_outputs;
constexpr bool restricts = shape.restricts;
constexpr int slots = shape.slots;
constexpr int flux_slots = shape.flux_slots;
constexpr int direct_slots = shape.direct_slots;
constexpr bool any_flux = flux_slots > 0;

template <int... N>
constexpr int array_among(Indices<N...> /*point_outputs*/, int n) {
  int array = 0;
  ((array = n == N ? Index<place_of_bit(~reduction::mask, N)>::value : array), ...);
  return array;
}
constexpr int array_of(int output) { return array_among(Count<0, point_outputs>{}, output); }

constexpr unsigned point_outputs_with(bool (*test)(Terms)) {
  unsigned mask = 0;
  for (int n = 0; n < point_outputs; ++n)
    mask |= unsigned{test(array_specs[array_of(n)].terms)} << n;
  return mask;
}
constexpr unsigned flux_outputs = point_outputs_with(has_flux_terms);
constexpr unsigned direct_outputs = point_outputs_with(has_direct_term);

constexpr bool has_flux(int output) { return bit(flux_outputs, output); }
constexpr bool adds_to_array(int output) { return !restricts && in_place(array_of(output)); }
// What an array held before is treated as a part of the direct term.
constexpr bool has_direct(int output) {
  return bit(direct_outputs, output) || adds_to_array(output);
}

// An output's array, for a number that is not known when compiling too. Indexing the arguments by
// such a number would make NVRTC copy them to local memory.
SEMTUNE_INLINE OutputArray output_array(const Arguments& arguments, int output) {
  OutputArray array = arguments.output(0);
  for_each_index(Count<0, point_outputs>{}, [&](auto index) {
    constexpr int place = array_of(decltype(index)::value);
    if (output == decltype(index)::value) array = arguments.output(place);
  });
  return array;
}

SEMTUNE_INLINE const int* node_of_point(const Arguments& arguments) {
  return arguments.indices(SEMTUNE_ELEMENT_LIST);
}

// A field's value `step` after `first`, where both count the nodes of one element after another.
SEMTUNE_INLINE real field_value(const Arguments& arguments, int field, Offset first, int step) {
  InputArray array = arguments.input(0);
  for_each_index(Count<0, fields>{}, [&](auto index) {
    if (field == decltype(index)::value) array = arguments.input(decltype(index)::value);
  });
  if (per_mesh_node(field))
    return array.read(static_cast<unsigned>(node_of_point(arguments)[first + step]), 0);
  // With two sizes, a thread's neighbours come back to the same cache lines.
  return two_sizes ? array.read(first, step) : array.read_once(first, step);
}

// Holds what is loaded for one point: the coefficients, by input number, and what the outputs in
// place held before.
struct Coefficients {
  real value[inputs];
  real before[at_least_one(point_outputs)];

  SEMTUNE_INLINE void read(const Arguments& arguments, Offset first, int step) {
    SEMTUNE_UNROLL
    for (int n = fields; n < inputs; ++n) {
      if (per_point(n)) value[n] = arguments.input(n).read_once(first, step);
    }
    read_before(arguments, first, step);
  }

  SEMTUNE_INLINE void read_before(const Arguments& arguments, Offset first, int step) {
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (adds_to_array(n)) before[n] = output_array(arguments, n).at(first, step);
    }
  }
};

// Holds the fields that go into the function at one point, and the terms that come out.
struct Point {
  Field field[at_least_one(fields)];
  Output output[at_least_one(point_outputs)];
  reduction::PointTerms terms;

  template <int Number>
  SEMTUNE_INLINE auto& parameter() {
    constexpr int reduced = reduction::number_of(Number);
    if constexpr (reduction::is_one(Number)) {
      return terms.of[reduced];
    } else {
      return output[Number - reduced];
    }
  }
};

// Reports an element whose Jacobian is negative at some point. An operator that works out its
// geometry passes that sign in the direct term of one output, even if that term is not stored.
class Orientation {
 public:
#if defined(SEMTUNE_JACOBIAN_OUTPUT)
  SEMTUNE_INLINE Orientation(const Arguments& arguments, Offset element)
      : arguments_(arguments), element_(element) {}

  // Only the signs are kept until then, since a store among the points would hold up their loads.
  SEMTUNE_INLINE ~Orientation() {
    if (signs_ >= 0) return;
    report_fault(arguments_, Fault::element_inverted,
                 SEMTUNE_ELEMENT_LIST ? element_ : arguments_.count_before + element_);
  }

  SEMTUNE_INLINE void note(const Point& point) const {
    signs_ |= with_bits_of<Bits>(point.output[SEMTUNE_JACOBIAN_OUTPUT].direct);
  }

 private:
  using Bits = Choice<sizeof(real) == 8, int64, int>::Type;
  const Arguments& arguments_;
  Offset element_;
  mutable Bits signs_ = 0;
#else
  SEMTUNE_INLINE Orientation(const Arguments& /*arguments*/, Offset /*element*/) {}
  SEMTUNE_INLINE void note(const Point& /*point*/) const {}
#endif
};

// Calls the operator's function with one element's tables.
template <int... Input>
class Evaluator : BoundInput<Input>... {
 public:
  SEMTUNE_INLINE Evaluator([[maybe_unused]] const Arguments& arguments,
                           [[maybe_unused]] Offset element)
      : BoundInput<Input>(arguments, element)..., orientation_(arguments, element) {}

  SEMTUNE_INLINE void operator()(const Location& location, const Coefficients& coefficients,
                                 Point& point) const {
    SEMTUNE_UNROLL
    for (Output& output : point.output) output = Output{};
    point.terms.clear();
    function_alone(location, coefficients, point);
    orientation_.note(point);
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (adds_to_array(n)) point.output[n].direct += coefficients.before[n];
    }
  }

  // Calls another function of the operator, with the coefficients as its last arguments.
  template <class Function>
  SEMTUNE_INLINE auto with_coefficients([[maybe_unused]] const Coefficients& coefficients,
                                        const Function& function) const {
    return function(BoundInput<Input>::argument(coefficients.value[Input])...);
  }

  // The terms start at what the point has.
  SEMTUNE_INLINE void function_alone(const Location& location, const Coefficients& coefficients,
                                     Point& point) const {
#if SEMTUNE_INDEPENDENT
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      op::pointwise(location, point.output[n], point.field[n],
                    BoundInput<Input>::argument(coefficients.value[Input])...);
    }
#else
    call(location, coefficients, point, Count<0, outputs>{}, Count<0, fields>{});
#endif
  }

 private:
  template <int... Out, int... In>
  SEMTUNE_INLINE void call(const Location& location,
                           [[maybe_unused]] const Coefficients& coefficients, Point& point,
                           Indices<Out...> /*outputs*/, Indices<In...> /*fields*/) const {
    op::pointwise(location, point.parameter<Out>()..., point.field[In]...,
                  BoundInput<Input>::argument(coefficients.value[Input])...);
  }

  Orientation orientation_;
};

template <int... Input>
SEMTUNE_INLINE Evaluator<Input...> evaluator_for(Indices<Input...>);

// The operator's function, bound to one element.
using Pointwise = decltype(evaluator_for(Count<fields, inputs>{}));

SEMTUNE_INLINE Location location_of(int i, int j, int k) {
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
