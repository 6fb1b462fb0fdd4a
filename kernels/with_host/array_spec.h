// The words in which the host and the kernels describe an array. Both include this folder's files.
#pragma once

#include "with_host/numbers.h"

namespace kernel {

enum class Role : unsigned char {
  read,
  write,
  in_place,  // it is read, and then written
  reduced,   // it gets one result from all the elements, even if there are none
  workspace  // it starts as zeros, and the kernel leaves it so
};

// Only a declaration has `real`, for which a problem puts in its precision.
enum class ValueType : unsigned char { f64, f32, int32, byte, pointer, real };

// Says what an array has values for.
enum class Domain : unsigned char {
  call,
  listed_vector,
  element,
  point,     // at which an operator is evaluated; each value of a plain vector is one
  node,      // of each element, where its fields are stored
  mesh_node  // which elements share, so that a kernel finds it through the numbering
};

// Says what the operator's function takes of an input, or gives to an output.
enum class Terms : unsigned char {
  value,  // an output of an element operator that has this stays at the points
  value_and_gradient,
  table,     // a pointer to all its values for the element or the call
  node_sum,  // the sum over the points of a mesh node
  direct,
  flux,
  direct_and_flux,
  sum,
  min,
  max
};

enum class Owner : unsigned char {
  caller,
  callers_host,  // the kernel gets its value: one double, or the bytes of a struct
  plan
};

// Says where the components of an array's points lie. The first three are in the order of the
// public interface.
enum class Layout : unsigned char {
  by_component,  // one whole array after another; each launch is told how far apart they are
  interleaved,
  by_element,
  strided  // each launch is told all three strides
};

// Holds the distances, in values, to the next point, component and element.
struct Strides {
  int64 point, component, element;
};

constexpr int max_listed_vectors = 64;

// The kernel that sums an output to the nodes has blocks of this size. A thread takes two nodes
// if they have one component, so that enough loads are under way.
constexpr int node_sum_threads = 256;
constexpr int nodes_per_thread(int components) { return components == 1 ? 2 : 1; }

constexpr bool has_direct_term(Terms terms) {
  return terms == Terms::direct || terms == Terms::direct_and_flux;
}
constexpr bool has_flux_terms(Terms terms) {
  return terms == Terms::flux || terms == Terms::direct_and_flux;
}

// These take the host's ArraySpec or a kernel's. A field is an input that is stored at the
// nodes.
template <class Spec>
constexpr bool is_field(const Spec& array) {
  return array.role == Role::read &&
         (array.domain == Domain::node || array.terms == Terms::value_and_gradient);
}
template <class Spec>
constexpr bool has_point_values(const Spec& array) {
  return array.domain == Domain::point || array.domain == Domain::node ||
         array.domain == Domain::mesh_node;
}

template <class Spec>
constexpr int components_of(const Spec& array) {
  return at_least_one(array.length);
}

template <class Spec>
constexpr bool is_summed_to_nodes(const Spec& array) {
  return array.role != Role::read && array.domain == Domain::mesh_node;
}

// Says whether an element operator's function gets this array as an Output.
template <class Spec>
constexpr bool has_terms(const Spec& array) {
  return has_direct_term(array.terms) || has_flux_terms(array.terms);
}

// Says whether an element's result is added to what the array holds.
template <class Spec>
constexpr bool takes_element_sums(const Spec& array) {
  return array.role == Role::in_place && has_terms(array) && !is_summed_to_nodes(array);
}

}  // namespace kernel
