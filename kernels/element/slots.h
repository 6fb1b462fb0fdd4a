// An element family sees a row of fields and a row of outputs, in which each component has a place
// of its own. This file finds their values in the arrays.
#pragma once

#include "common/components.h"
#include "element/basis.h"
#include "tensor/list.h"
#include "with_host/element_layouts.h"

namespace kernel {

constexpr ElementShape shape{nodes_1d, points_1d, dim, sizeof(real), two_sizes, array_specs};

// The first `field_arrays` inputs are differentiated. The others are the coefficients.
constexpr int field_arrays = bits_in(arrays_where(is_field<ArraySpec>));
constexpr int fields = shape.fields;
constexpr bool uses_gradients = shape.uses_gradients;

// The outputs that have terms are numbered apart from the others.
constexpr int point_outputs = shape.point_outputs;
constexpr bool restricts = shape.restricts;
constexpr int slots = shape.slots;
constexpr int flux_slots = shape.flux_slots;
constexpr int direct_slots = shape.direct_slots;
constexpr bool any_flux = flux_slots > 0;

// Counts the components of those arrays before `end` that pass the test.
constexpr int components_before(int end, bool (*test)(const ArraySpec&)) {
  int count = 0;
  for (int n = 0; n < end; ++n) count += test(array_specs[n]) ? components_of(array_specs[n]) : 0;
  return count;
}

// Describes array N, which is a field or has terms.
template <int N>
struct Slots {
  // NOLINTNEXTLINE(performance-enum-size): it is never stored.
  enum : int {
    array = N,
    first = components_before(N, N < outputs ? has_terms<ArraySpec> : is_field<ArraySpec>),
    count = components_of(array_specs[N]),
    side = array_specs[N].nodes_1d,
    matrix = array_specs[N].matrix  // it is negative if there is none
  };
  enum : bool {
    has_flux = has_flux_terms(array_specs[N].terms),
    adds = takes_element_sums(array_specs[N])
  };
};

// These two call body(Slots<N>{}) for each such array.
template <class Body>
SEMTUNE_INLINE void for_each_field_array(const Body& body) {
  for_each_index(Count<first_input, first_input + field_arrays>{},
                 [&](auto index) { body(Slots<decltype(index)::value>{}); });
}

template <class Body>
SEMTUNE_INLINE void for_each_output_array(const Body& body) {
  for_each_index(Count<0, outputs>{}, [&](auto index) {
    constexpr int n = decltype(index)::value;
    if constexpr (has_terms(array_specs[n])) body(Slots<n>{});
  });
}

// A family may number an output by a loop's counter, and NVRTC would search a table on the GPU.
template <unsigned Arrays, int... N>
constexpr bool is_among(Indices<N...> /*outputs*/, int output) {
  return (
      (bit(Arrays, N) && output >= Slots<N>::first && output < Slots<N>::first + Slots<N>::count) ||
      ...);
}

constexpr bool is_interpolated(const ArraySpec& array) { return array.matrix >= 0; }
// NOLINTNEXTLINE(performance-enum-size): it is never stored.
enum : unsigned {
  flux_arrays = with_terms(Terms::flux) | with_terms(Terms::direct_and_flux),
  direct_arrays = with_terms(Terms::direct) | with_terms(Terms::direct_and_flux),
  restricted_arrays = arrays_where(is_interpolated) & (flux_arrays | direct_arrays),
  summing_arrays = arrays_where(takes_element_sums<ArraySpec>),
  adding_arrays = summing_arrays & ~restricted_arrays
};

constexpr bool has_flux(int output) { return is_among<flux_arrays>(Count<0, outputs>{}, output); }
constexpr bool is_restricted(int output) {
  return is_among<restricted_arrays>(Count<0, outputs>{}, output);
}

// What such an array held before is treated as a part of the direct term.
constexpr bool adds_to_array(int output) {
  return is_among<adding_arrays>(Count<0, outputs>{}, output);
}
constexpr bool has_direct(int output) {
  return is_among < direct_arrays | adding_arrays > (Count<0, outputs>{}, output);
}

// An output's array, where all lie plainly. Its number need not be known when compiling, where
// indexing the arguments by it would make NVRTC copy them to local memory.
SEMTUNE_INLINE OutputArray output_array(const Arguments& arguments, int output) {
  OutputArray chosen = arguments.output(0);
  for_each_output_array([&](auto array) {
    if (output == decltype(array)::first) chosen = arguments.output(decltype(array)::array);
  });
  return chosen;
}

// Calls body(values, adds) with an output's Component. Plain arrays share one copy of the body.
template <class Body>
SEMTUNE_INLINE void with_output(const Arguments& arguments, int output, const Body& body) {
  if constexpr (all_lie_plainly) {
    body(output_array(arguments, output), is_among<summing_arrays>(Count<0, outputs>{}, output));
  } else {
    for_each_output_array([&](auto array) {
      using Array = decltype(array);
      const bool is_here = output >= Array::first && output < Array::first + Array::count;
      if (Array::count == point_outputs || is_here)
        body(Component<Array::array>(arguments, output - Array::first), Array::adds);
    });
  }
}

SEMTUNE_INLINE void write_output(const Arguments& arguments, int output, Offset first, int step,
                                 real value) {
  with_output(arguments, output,
              [&](auto component, bool /*adds*/) { component.write(first, step, value); });
}

// A component of the field in array N, `step` after `first`, where both count the nodes of one
// element after another.
template <int N>
SEMTUNE_INLINE real component_value(const Arguments& arguments, int number, Offset first,
                                    int step) {
  const Component<N> component(arguments, number);
  if constexpr (array_specs[N].domain == Domain::mesh_node) {
    const int* const node_of_point = arguments.indices(Index<array_specs[N].index_array>::value);
    return component.read(static_cast<unsigned>(node_of_point[first + step]), 0);
  } else if constexpr (Slots<N>::matrix >= 0) {
    // A thread's neighbours come back to the same cache lines.
    return component.read(first, step);
  } else {
    return component.read_once(first, step);
  }
}

SEMTUNE_INLINE_IF_USED real field_value(const Arguments& arguments, int field, Offset first,
                                        int step) {
  if constexpr (all_lie_plainly && index_arrays <= SEMTUNE_ELEMENT_LIST + 1) {
    InputArray array = arguments.input(0);
    for_each_index(Count<0, fields>{}, [&](auto index) {
      if (field == decltype(index)::value) array = arguments.input(decltype(index)::value);
    });
    if (per_mesh_node(field))
      return array.read(
          static_cast<unsigned>(arguments.indices(SEMTUNE_ELEMENT_LIST)[first + step]), 0);
    return two_sizes ? array.read(first, step) : array.read_once(first, step);
  } else {
    real value = 0;
    for_each_field_array([&](auto array) {
      using Array = decltype(array);
      const bool is_here = field >= Array::first && field < Array::first + Array::count;
      if (Array::count == fields || is_here)
        value = component_value<Array::array>(arguments, field - Array::first, first, step);
    });
    return value;
  }
}

}  // namespace kernel
