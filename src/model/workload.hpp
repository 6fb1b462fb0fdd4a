// How much work a call is. A call runs over a count of elements; a vector kernel's are single
// values.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/keywords.hpp"

namespace semtune::core {

// Describes the count that a kernel runs over.
struct Workload {
  int points_per_element = 1;
  // Whether ranges of elements can be launched one after another. A kernel that allows it may index
  // with 32 bits, and any other has to use 64.
  bool can_be_cut = true;
  std::optional<int> only_class;  // of a problem whose sizes are among its parameters

  [[nodiscard]] std::int64_t elements_in(std::int64_t points) const;
  [[nodiscard]] std::int64_t elements_in_class(int size_class) const;

  // The class that is nearest in log2. Without a count, it is the largest.
  [[nodiscard]] int size_class(std::optional<std::int64_t> elements, Backend backend) const;
  [[nodiscard]] std::vector<int> classes(Backend backend) const;
};

// The size classes of a back end, ascending. A class is log2 of a number of points.
std::vector<int> size_classes(Backend backend);

}  // namespace semtune::core
