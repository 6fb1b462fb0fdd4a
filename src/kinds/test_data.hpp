// Test data for a problem, and what a kernel must make of it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace semtune::core {

struct Verdict {
  std::string fault;  // empty if all is well
  double error = 0;   // the largest, relative to the scale that the tolerance is set against
  std::string output_hash;

  [[nodiscard]] bool ok() const { return fault.empty(); }
};

// One run of a kernel on a sample.
struct TestSize {
  std::int64_t elements = 0;
  bool misaligned = false;  // the arrays are aligned to their values, and no further
};

// The data repeats, so a few elements stand for any number.
class TestData {
 public:
  TestData() = default;
  TestData(const TestData&) = delete;
  TestData& operator=(const TestData&) = delete;
  virtual ~TestData() = default;

  // The elements before it repeats. It is prime, so that every block size leaves a partial block.
  [[nodiscard]] virtual std::int64_t period() const = 0;

  // What a kernel must get right before it is timed.
  [[nodiscard]] virtual std::vector<TestSize> sizes() const = 0;

  // One period of an array, numbered as in the signature. Empty for a plain output.
  [[nodiscard]] virtual const std::string& contents(std::size_t array) const = 0;

  [[nodiscard]] virtual Verdict judge(std::int64_t elements,
                                      const std::vector<std::string_view>& outputs) const = 0;
};

}  // namespace semtune::core
