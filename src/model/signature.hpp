// The arrays that a kernel takes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/keywords.hpp"
#include "with_host/array_spec.h"

namespace kernel {
inline semtune::core::Words words(ValueType /*type*/) {
  return {"double", "float", "int32", "byte", "pointer"};
}
}  // namespace kernel

namespace semtune::core {

using kernel::Domain;
using kernel::max_listed_vectors;
using kernel::Owner;
using kernel::Role;
using kernel::Terms;
using kernel::ValueType;

constexpr int max_arrays = 32;

inline ValueType real_type(Precision precision) {
  return precision == Precision::f64 ? ValueType::f64 : ValueType::f32;
}

// Says how an array grows with the element count: by `values` for every `elements`.
struct Extent {
  std::int64_t values = 1;
  int elements = 1;  // 0 if the array does not grow

  static Extent fixed(std::int64_t values) { return {.values = values, .elements = 0}; }
  [[nodiscard]] bool is_fixed() const { return elements == 0; }
  bool operator==(const Extent&) const = default;
};

// Bounds an array's test data.
struct Range {
  double least = 0;
  double most = 0;
};

// Describes one array, from its declaration to the kernel, which gets the members up to `values`.
struct ArraySpec {
  std::string name;
  Role role = Role::read;
  ValueType type = ValueType::real;
  Domain domain = Domain::point;
  Terms terms = Terms::value;
  Owner owner = Owner::caller;
  int values = 1;  // for each member of its domain
  std::optional<Range> range;
  // The problem works these two out.
  Extent extent;
  // A list or a table leads to its values, so each launch gets the whole of it.
  bool indexed = false;

  static ArraySpec reduced(std::string name, Terms terms) {
    return {.name = std::move(name),
            .role = Role::reduced,
            .type = ValueType::f64,
            .domain = Domain::call,
            .terms = terms};
  }
  static ArraySpec scalar(std::string name, Owner owner) {
    return {
        .name = std::move(name), .type = ValueType::f64, .domain = Domain::call, .owner = owner};
  }
  static ArraySpec table(std::string name, Domain domain, int values = 1) {
    return {.name = std::move(name), .domain = domain, .terms = Terms::table, .values = values};
  }

  [[nodiscard]] bool is_reduced() const { return role == Role::reduced; }
  [[nodiscard]] bool is_in_place() const { return role == Role::in_place; }
  [[nodiscard]] bool is_field() const { return kernel::is_field(*this); }
  [[nodiscard]] bool is_per_point() const { return kernel::has_point_values(*this); }
  [[nodiscard]] bool is_table() const { return terms == Terms::table; }
  [[nodiscard]] bool is_on_host() const { return owner == Owner::callers_host; }
  [[nodiscard]] bool is_numbered() const {
    return domain == Domain::mesh_node || terms == Terms::node_sum;
  }

  [[nodiscard]] int value_bytes() const {
    if (type == ValueType::byte) return 1;
    return type == ValueType::f64 || type == ValueType::pointer ? 8 : 4;
  }

  [[nodiscard]] std::int64_t bytes_for(std::int64_t elements) const {
    // Each apply asks this of each array, and few need the division.
    if (extent.elements > 1) elements = (elements + extent.elements - 1) / extent.elements;
    return (extent.is_fixed() ? 1 : elements) * extent.values * value_bytes();
  }

  // Says whether a launch on some of the elements gets only their part of it.
  [[nodiscard]] bool is_cut_with_launch() const { return !indexed && !extent.is_fixed(); }

  // In bytes.
  [[nodiscard]] std::int64_t offset_of(std::int64_t element) const {
    return extent.is_fixed() ? 0 : bytes_for(element);
  }
};

// Says which two arrays give a kernel a list of vectors, whose length changes from call to call.
struct VectorList {
  std::size_t pointers;
  std::size_t length;
  ArraySpec vector;  // describes each of the vectors
};

// Lists a kernel's arrays in the order in which it gets them: the outputs, then the caller's
// inputs, then the inputs that the plan owns.
struct Signature {
  std::vector<ArraySpec> arrays;
  std::optional<VectorList> list;
  bool lists_elements = false;  // the caller's last input says which elements a call runs on
  bool reports_faults = false;  // the kernel may find fault with the values that it is given

  // The same arrays, with the extents that they have for a list of this length.
  [[nodiscard]] Signature with_list_length(int length) const {
    Signature sized = *this;
    for (ArraySpec& array : sized.arrays) {
      if (array.domain == Domain::listed_vector) array.extent.values = length;
    }
    return sized;
  }

  [[nodiscard]] std::span<const ArraySpec> callers_arrays() const {
    return {arrays.begin(), std::ranges::find(arrays, Owner::plan, &ArraySpec::owner)};
  }
  [[nodiscard]] std::span<const ArraySpec> outputs() const {
    return {arrays.begin(), std::ranges::find(arrays, Role::read, &ArraySpec::role)};
  }
  [[nodiscard]] std::span<const ArraySpec> callers_inputs() const {
    return callers_arrays().subspan(outputs().size());
  }
  [[nodiscard]] bool has(Role role) const {
    return std::ranges::find(arrays, role, &ArraySpec::role) != arrays.end();
  }
};

}  // namespace semtune::core
