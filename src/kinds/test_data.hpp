// Test data for a problem, and what a kernel must make of it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kinds/arrangement.hpp"

namespace semtune::core {

// Says whether a kernel's outputs were right.
struct Verdict {
  std::string fault;  // empty if all is well
  double error = 0;   // the largest, relative to the scale that the tolerance is set against
  std::string output_hash;

  [[nodiscard]] bool ok() const { return fault.empty(); }
};

// Describes one run of a kernel on test data.
struct TestSize {
  std::int64_t elements = 0;
  bool misaligned = false;  // the arrays are aligned to their values, and no further
  int listed_vectors = 8;   // for a kernel that takes a list of them
};

// Holds inputs in which every element, array and scalar differs, and the results that are due.
class TestData {
 public:
  TestData() = default;
  TestData(const TestData&) = delete;
  TestData& operator=(const TestData&) = delete;
  virtual ~TestData() = default;

  // The number of elements that it has. Larger arrays are filled with copies of them.
  [[nodiscard]] virtual std::int64_t distinct_elements() const = 0;

  // Copies keep aligned runs of this many elements together. It divides distinct_elements.
  [[nodiscard]] virtual int elements_per_run() const { return 1; }

  // A kernel must be right at these sizes before it is timed. None is over distinct_elements.
  [[nodiscard]] virtual std::vector<TestSize> sizes() const = 0;

  // The bytes of an array, numbered as in the signature. They are empty unless the kernel reads
  // them.
  [[nodiscard]] virtual const std::string& contents(std::size_t array) const = 0;

  [[nodiscard]] virtual Verdict judge(const Arrangement& arrangement,
                                      const std::vector<std::string_view>& outputs) const = 0;

  // Test data that depends on the size returns what serves for this one. All other returns null.
  [[nodiscard]] virtual std::unique_ptr<TestData> for_size(const TestSize& /*size*/) const {
    return nullptr;
  }

  // The bytes of one vector of a list.
  [[nodiscard]] virtual std::string_view listed_vector(int /*number*/) const { return {}; }

  [[nodiscard]] Arrangement arrange(std::int64_t elements) const {
    return {distinct_elements(), elements_per_run(), elements};
  }
};

}  // namespace semtune::core
