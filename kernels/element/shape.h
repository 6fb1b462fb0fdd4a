// The shape that all element operators share, as the families see it.
#pragma once

#include "element/point.h"
#include "element/slots.h"
#include "pointwise/inputs.h"
#include "pointwise/reductions.h"

// The operator's source, which defines kernel::op::pointwise.
#include "operator.h"

namespace kernel {

// Such an output goes from the function straight to its array.
constexpr bool stays_at_points(const ArraySpec& array) {
  return array.role != Role::read && array.domain == Domain::point && !has_terms(array);
}
constexpr int staying_values = components_before(outputs, stays_at_points);

// Calls body(array, component, place) for each component of those outputs, where `place` numbers
// them all and `array` is an Index.
template <class Body>
SEMTUNE_INLINE void for_each_staying_value(const Body& body) {
  for_each_index(Count<0, outputs>{}, [&](auto index) {
    constexpr int n = decltype(index)::value;
    if constexpr (stays_at_points(array_specs[n])) {
      constexpr int first = components_before(n, stays_at_points);
      SEMTUNE_UNROLL
      for (int c = 0; c < Slots<n>::count; ++c) body(index, c, first + c);
    }
  });
}

// Holds what is loaded for one point: the coefficients, and what the outputs in place held before.
struct Coefficients {
  real value[input_values];
  real before[at_least_one(point_outputs)];
  real staying[at_least_one(staying_values)];
  // The outputs that stay at the points are stored here, unless the point is a spare copy.
  Offset first_point;
  int point_step;
  bool is_spare;

  template <bool WithoutStaged = false>
  SEMTUNE_INLINE void read(const Arguments& arguments, Offset first, int step) {
    for_each_index(Count<field_arrays, inputs>{}, [&](auto index) {
      constexpr int n = decltype(index)::value;
      constexpr bool is_read =
          per_point(n) &&
          (!WithoutStaged || room_in_stage(array_specs[first_input + n], sizeof(real)) == 0);
      // A Component would do the same, but each one has to be compiled.
      if constexpr (is_read && bit(plain_arrays, first_input + n)) {
        value[first_value_of<n>()] = arguments.input(n).read_once(first, step);
      } else if constexpr (is_read) {
        Component<first_input + n>::read_all(arguments, first, step, value + first_value_of<n>());
      }
    });
    read_before(arguments, first, step);
  }

  SEMTUNE_INLINE void read_before(const Arguments& arguments, Offset first, int step) {
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (!adds_to_array(n)) continue;
      with_output(arguments, n,
                  [&](auto component, bool /*adds*/) { before[n] = component.get(first, step); });
    }
    for_each_staying_value([&](auto array, int c, int place) {
      constexpr int n = decltype(array)::value;
      staying[place] = in_place(n) ? Component<n>(arguments, c).get(first, step) : 0;
    });
    first_point = first;
    point_step = step;
    is_spare = false;
  }
};

// Holds the fields that go into the function at one point, and what comes out.
struct Point {
  Field field[at_least_one(fields)];
  Output output[at_least_one(point_outputs)];
  real staying[at_least_one(staying_values)];
  reduction::PointTerms terms;

  // The function's parameter for array N, which is an output or a field.
  template <int N>
  SEMTUNE_INLINE auto& parameter() {
    if constexpr (N >= outputs) {
      return parameter_from<N>(field[Slots<N>::first]);
    } else if constexpr (reduction::is_one(N)) {
      return terms.of[Index<reduction::number_of(N)>::value];
    } else if constexpr (stays_at_points(array_specs[N])) {
      return parameter_from<N>(staying[Index<components_before(N, stays_at_points)>::value]);
    } else {
      return parameter_from<N>(output[Slots<N>::first]);
    }
  }
};

using FieldArrays = Count<first_input, first_input + field_arrays>;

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
  SEMTUNE_INLINE Evaluator(const Arguments& arguments, [[maybe_unused]] Offset element)
      : BoundInput<Input>(arguments, element)...,
        arguments_(arguments),
        orientation_(arguments, element) {}

  SEMTUNE_INLINE void operator()(const Location& location, const Coefficients& coefficients,
                                 Point& point) const {
    SEMTUNE_UNROLL
    for (Output& output : point.output) output = Output{};
    point.terms.clear();
    SEMTUNE_UNROLL
    for (int n = 0; n < staying_values; ++n) point.staying[n] = coefficients.staying[n];
    function_alone(location, coefficients, point);
    orientation_.note(point);
    for_each_staying_value([&](auto array, int c, int place) {
      if (coefficients.is_spare) return;
      Component<decltype(array)::value>(arguments_, c)
          .write(coefficients.first_point, coefficients.point_step, point.staying[place]);
    });
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (adds_to_array(n)) point.output[n].direct += coefficients.before[n];
    }
  }

  // Calls another function of the operator, with the coefficients as its last arguments.
  template <class Function>
  SEMTUNE_INLINE auto with_coefficients([[maybe_unused]] const Coefficients& coefficients,
                                        const Function& function) const {
    return function(BoundInput<Input>::argument(coefficients.value[first_value_of<Input>()])...);
  }

  // The terms start at what the point has.
  SEMTUNE_INLINE void function_alone(const Location& location, const Coefficients& coefficients,
                                     Point& point) const {
#if SEMTUNE_INDEPENDENT
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      op::pointwise(location, point.output[n], point.field[n],
                    BoundInput<Input>::argument(coefficients.value[first_value_of<Input>()])...);
    }
#else
    call(location, coefficients, point, Count<0, outputs>{}, FieldArrays{});
#endif
  }

 private:
  template <int... Out, int... In>
  SEMTUNE_INLINE void call(const Location& location,
                           [[maybe_unused]] const Coefficients& coefficients, Point& point,
                           Indices<Out...> /*outputs*/, Indices<In...> /*fields*/) const {
    op::pointwise(location, point.parameter<Out>()..., point.parameter<In>()...,
                  BoundInput<Input>::argument(coefficients.value[first_value_of<Input>()])...);
  }

  const Arguments& arguments_;
  Orientation orientation_;
};

template <int... Input>
SEMTUNE_INLINE Evaluator<Input...> evaluator_for(Indices<Input...>);

// The operator's function, bound to one element.
using Pointwise = decltype(evaluator_for(Count<field_arrays, inputs>{}));

SEMTUNE_INLINE Location location_of(int i, int j, int k) {
  const real w3 =
      weight_table[i] * (dim > 1 ? weight_table[j] : 1) * (dim == 3 ? weight_table[k] : 1);
#if defined(SEMTUNE_NODES)
  return {i, j, k, w3, node_table[i], dim > 1 ? node_table[j] : 0, dim == 3 ? node_table[k] : 0};
#else
  return {i, j, k, w3};
#endif
}

// The same for point q of an element.
SEMTUNE_INLINE Location location_of(unsigned q) {
  return location_of(static_cast<int>(q % points_1d), static_cast<int>(q / points_1d % points_1d),
                     dim == 3 ? static_cast<int>(q / plane_points) : 0);
}

// The result is ((r + s) + t) + direct in every family.
template <class Value>
SEMTUNE_INLINE Value total(int output, Value r_plus_s, Value t, const Value& direct) {
  return has_direct(output) ? (r_plus_s + t) + direct : r_plus_s + t;
}

}  // namespace kernel
