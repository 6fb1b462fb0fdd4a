#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/keywords.hpp"
#include "with_host/array_spec.h"

namespace kernel {
inline semtune::core::Words words(ValueType /*type*/) {
  return {"double", "float", "int32", "byte", "pointer"};
}
inline semtune::core::Words words(Layout /*type*/) {
  return {"by_component", "interleaved", "by_element"};
}
}  // namespace kernel

namespace semtune::core {

using kernel::Domain;
using kernel::Layout;
using kernel::max_listed_vectors;
using kernel::Owner;
using kernel::Role;
using kernel::Strides;
using kernel::Terms;
using kernel::ValueType;

class Numbering;

constexpr int max_components = 256;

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

// Holds values of the caller's that take the place of an array's random test data.
struct Sample {
  std::vector<double> values;
  bool is_cut = false;  // they are those of a few elements, with the components interleaved
};

// Describes one array, from its declaration to the kernel. A place is one of its points or nodes.
struct ArraySpec {
  std::string name;
  Role role = Role::read;
  ValueType type = ValueType::real;
  Domain domain = Domain::point;
  Terms terms = Terms::value;
  Owner owner = Owner::caller;
  int values = 1;  // for each member of its domain
  std::optional<Range> range;
  Layout layout = Layout::by_component;
  int length = 0;  // the components, which the function gets as an array; 0 if none were declared
  std::optional<Strides> given_strides;
  int lx = 0;  // 0 unless it has a size of its own
  bool has_own_numbering = false;
  std::shared_ptr<const Numbering> numbering;  // the offline job does without it
  std::shared_ptr<const Sample> sample;
  std::string example;  // the bytes of a struct
  // The problem works the rest out.
  Extent extent;  // it counts places
  // A list or a table leads to its values, so each launch gets the whole of it.
  bool indexed = false;
  int places = 1;           // that lie together as an element
  int nodes_1d = 0;         // of an element, for an array of an element operator
  int matrix = -1;          // where its interpolation starts in the kernel's table, if it has one
  int mesh = 0;             // which of the problem's numberings it goes by
  int index_array = 0;      // which of those leads to its values
  int unsummed_places = 0;  // of an element, before an output is summed to the nodes
  // A component's is 0 if it is the number of places. Those of `strided` are the tuner's own, since
  // the caller's may depend on the mesh.
  Strides strides{.point = 1, .component = 0, .element = 1};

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
  [[nodiscard]] bool is_struct() const { return is_on_host() && type == ValueType::byte; }
  [[nodiscard]] int components() const { return kernel::components_of(*this); }
  [[nodiscard]] bool is_one_run() const { return length <= 1 && layout != Layout::strided; }
  [[nodiscard]] bool has_components_apart() const {
    return length > 1 && layout == Layout::by_component;
  }
  [[nodiscard]] bool is_numbered() const {
    return domain == Domain::mesh_node || terms == Terms::node_sum;
  }

  [[nodiscard]] int value_bytes() const {
    if (type == ValueType::byte) return 1;
    return type == ValueType::f64 || type == ValueType::pointer ? 8 : 4;
  }

  [[nodiscard]] std::int64_t places_for(std::int64_t elements) const {
    // Each apply asks this of each array, and few need the division.
    if (extent.elements > 1) elements = (elements + extent.elements - 1) / extent.elements;
    return (extent.is_fixed() ? 1 : elements) * extent.values;
  }
  // The distance from the start of the array to the end of its last value.
  [[nodiscard]] std::int64_t bytes_for(std::int64_t elements) const {
    const std::int64_t count = places_for(elements);
    if (is_one_run() || count == 0) return count * value_bytes();
    return (position(count - 1, components() - 1, count) + 1) * value_bytes();
  }
  // The most elements that so many bytes hold.
  [[nodiscard]] std::int64_t elements_within(std::size_t bytes) const;

  // These two are for an array with `count` places.
  [[nodiscard]] Strides strides_for(std::int64_t count) const {
    return {strides.point, strides.component > 0 ? strides.component : count, strides.element};
  }
  [[nodiscard]] std::int64_t position(std::int64_t place, int component, std::int64_t count) const {
    return place / places * strides.element + place % places * strides.point +
           component * strides_for(count).component;
  }

  // Works out the strides, for elements of so many places. Strides that the caller has given become
  // the layout that they amount to.
  void lay_out(int places_of_element);
  // The same array, with the strides that the caller has given.
  [[nodiscard]] ArraySpec as_given() const;
  // Throws if those strides give two of its values the same position.
  void require_room_between_strides(std::int64_t count) const;

  // Says whether a launch on some of the elements gets only their part of it.
  [[nodiscard]] bool is_cut_with_launch() const { return !indexed && !extent.is_fixed(); }

  // In bytes.
  [[nodiscard]] std::int64_t offset_of(std::int64_t element) const {
    if (extent.is_fixed()) return 0;
    return is_one_run() ? bytes_for(element) : position(places_for(element), 0, 0) * value_bytes();
  }
};

}  // namespace semtune::core
