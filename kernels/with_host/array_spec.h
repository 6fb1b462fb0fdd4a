// The words in which the host and the kernels describe an array. Both include this folder's files.
#pragma once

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
  value,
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
  callers_host,  // it is one double, and the kernel gets its value in the place of a pointer
  plan
};

constexpr int max_listed_vectors = 64;

constexpr bool has_direct_term(Terms terms) {
  return terms == Terms::direct || terms == Terms::direct_and_flux;
}
constexpr bool has_flux_terms(Terms terms) {
  return terms == Terms::flux || terms == Terms::direct_and_flux;
}

// These two take the host's ArraySpec or a kernel's. A field is an input that is stored at the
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

}  // namespace kernel
