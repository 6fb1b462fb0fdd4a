#pragma once

#include <cstdint>
#include <vector>

namespace semtune::core {

// Fills any number of elements from a few distinct ones, since a reference on all of them would
// take longer than the tuning. The distinct elements come first. Each step then doubles what is
// filled, with a copy that is rotated at random, so the data has no period that a wrong index could
// hide in.
class Arrangement {
 public:
  // Describes one copy within an array, in elements.
  struct Copy {
    std::int64_t to;
    std::int64_t from;
    std::int64_t count;
  };

  Arrangement(std::int64_t distinct_elements, int elements_per_run, std::int64_t elements);

  [[nodiscard]] std::int64_t elements() const { return elements_; }
  // They must be made in this order.
  [[nodiscard]] const std::vector<Copy>& copies() const { return copies_; }

  // The distinct element of which this one is a copy.
  [[nodiscard]] std::int64_t original_of(std::int64_t element) const {
    return original_starts_[element / run_] + element % run_;
  }

 private:
  std::int64_t elements_;
  int run_;
  std::vector<Copy> copies_;
  std::vector<std::int32_t> original_starts_;  // per run
};

}  // namespace semtune::core
