// The arrays that a kernel takes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/keywords.hpp"

namespace semtune::core {

constexpr int max_arrays = 32;
constexpr int max_listed_vectors = 64;

enum class ValueType : std::uint8_t { f64, f32, int32, byte, pointer };
inline Words words(ValueType /*type*/) { return {"double", "float", "int32", "byte", "pointer"}; }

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

enum class Access : std::uint8_t {
  read,
  write,
  in_place,  // it is read, and then written
  reduced,   // it gets one result from all the elements, even if there are none
  workspace  // it starts as zeros, and the kernel leaves it so
};

enum class Owner : std::uint8_t { caller, plan };

// Describes one array of a kernel.
struct Array {
  std::string name;
  ValueType type = ValueType::f64;
  Extent extent;
  Access access = Access::read;
  Owner owner = Owner::caller;
  bool on_host = false;            // it is one double, and the kernel gets its value
  bool per_listed_vector = false;  // its extent counts once for each vector in the list
  // The kernel finds its values through a list or a table, so each launch gets the whole of it.
  bool indexed = false;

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
  Array vector;  // describes each of the vectors
};

// Lists a kernel's arrays in the order in which it gets them: the outputs, then the caller's
// inputs, then the inputs that the plan owns.
struct Signature {
  std::vector<Array> arrays;
  std::optional<VectorList> list;
  bool lists_elements = false;  // the caller's last input says which elements a call runs on
  bool reports_faults = false;  // the kernel may find fault with the values that it is given

  // The same arrays, with the extents that they have for a list of this length.
  [[nodiscard]] Signature with_list_length(int length) const {
    Signature sized = *this;
    for (Array& array : sized.arrays) {
      if (std::exchange(array.per_listed_vector, false)) array.extent.values *= length;
    }
    return sized;
  }

  [[nodiscard]] std::span<const Array> callers_arrays() const {
    return {arrays.begin(), std::ranges::find(arrays, Owner::plan, &Array::owner)};
  }
  [[nodiscard]] std::span<const Array> outputs() const {
    return {arrays.begin(), std::ranges::find(arrays, Access::read, &Array::access)};
  }
  [[nodiscard]] std::span<const Array> callers_inputs() const {
    return callers_arrays().subspan(outputs().size());
  }
  [[nodiscard]] bool has(Access access) const {
    return std::ranges::find(arrays, access, &Array::access) != arrays.end();
  }
};

}  // namespace semtune::core
