#pragma once

#include "device/allocation.hpp"
#include "kinds/pointwise/problem.hpp"

namespace semtune::core {

// The source of a kernel that runs the operator's function, and nothing else.
Source plain_source(const PointwiseProblem& problem, const Target& target);

// Runs that kernel, in one block, on arrays from the host. It is the reference for a user's
// operator that has none of its own, and must not outlive the problem or the device.
class PlainKernel {
 public:
  using Arrays = std::vector<std::string>;

  PlainKernel(const PointwiseProblem& problem, const BuildTools& tools);

  // `arrays` has the bytes of each array of the signature, with the same sizes in every call. The
  // outputs' are replaced by the results. The first call throws if it finds a slip in the function.
  void run(std::int64_t count, Arrays& arrays);

  // Gives only the outputs. Each table lies between ones, but this input's lies between NaNs.
  Arrays results_of(std::int64_t count, Arrays arrays, std::optional<std::size_t> spoilt = {});

 private:
  const PointwiseProblem& problem_;
  const Device& device_;
  std::unique_ptr<Module> module_;
  std::unique_ptr<Queue> queue_;
  std::vector<Allocation> memory_;
  bool is_probed_ = false;
};

}  // namespace semtune::core
