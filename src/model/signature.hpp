// The arrays that a kernel takes.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "model/array_spec.hpp"

namespace semtune::core {

constexpr int max_arrays = 32;
constexpr int max_constant_bytes = 4096;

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
  int real_bytes = 8;           // of the kernel's arithmetic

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
  // These three say what a kernel's argument holds besides the arrays.
  [[nodiscard]] bool has_strides() const {
    return std::ranges::any_of(arrays, [](const ArraySpec& array) {
      return array.has_components_apart() || array.layout == Layout::strided;
    });
  }
  [[nodiscard]] bool sums_to_nodes() const {
    return std::ranges::any_of(arrays, kernel::is_summed_to_nodes<ArraySpec>);
  }
  [[nodiscard]] int constant_bytes() const {
    int bytes = 0;
    for (const ArraySpec& array : arrays)
      bytes += array.is_struct() ? (array.values + 7) / 8 * 8 : 0;
    return bytes;
  }

  // What one call reads and writes on the device, apart from the vectors of a list.
  [[nodiscard]] std::int64_t bytes_moved(std::int64_t elements) const {
    std::int64_t bytes = 0;
    for (const ArraySpec& array : arrays) {
      if (array.role == Role::workspace || array.is_on_host()) continue;
      bytes += (array.role == Role::in_place ? 2 : 1) * array.places_for(elements) *
               array.components() * array.value_bytes();
    }
    return bytes;
  }

  // The memory in which the first so many outputs wait to be summed to the nodes.
  [[nodiscard]] std::int64_t unsummed_bytes(std::int64_t elements,
                                            std::size_t count = max_arrays) const {
    std::int64_t bytes = 0;
    for (const ArraySpec& array : std::span(arrays).first(std::min(count, arrays.size())))
      bytes +=
          (elements * array.unsummed_places * array.components() * real_bytes + 255) / 256 * 256;
    return bytes;
  }

  [[nodiscard]] bool has(Role role) const {
    return std::ranges::find(arrays, role, &ArraySpec::role) != arrays.end();
  }
};

}  // namespace semtune::core
