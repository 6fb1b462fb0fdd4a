// Test data for a problem, and what a kernel must make of it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/problem.hpp"

namespace semtune::core {

struct Verdict {
  std::string fault;  // empty if all is well
  double error = 0;   // the largest, relative to the scale that the tolerance is set against
  std::string output_hash;

  [[nodiscard]] bool ok() const { return fault.empty(); }
};

// One run of a kernel on a sample.
struct Case {
  std::int64_t elements = 0;
  bool misaligned = false;  // the arrays are aligned to their values, and no further
};

// The data repeats, so a few elements stand for any number.
class Sample {
 public:
  Sample() = default;
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;
  virtual ~Sample() = default;

  // The elements before it repeats. It is prime, so that every block size leaves a partial block.
  [[nodiscard]] virtual std::int64_t period() const = 0;

  // What a kernel must get right before it is timed.
  [[nodiscard]] virtual std::vector<Case> cases() const = 0;

  // One period of an array, numbered as in Operator::arrays(). Empty for a plain output.
  [[nodiscard]] virtual const std::string& contents(std::size_t array) const = 0;

  [[nodiscard]] virtual Verdict judge(std::int64_t elements,
                                      const std::vector<std::string_view>& outputs) const = 0;
};

// Curved elements and random fields, with the plain-loop reference's results.
std::unique_ptr<Sample> make_element_sample(const Problem& problem);

// Values of either sign, none of them small, so that a single one that is missed shows.
std::unique_ptr<Sample> make_vector_sample(const Problem& problem);

}  // namespace semtune::core
