#pragma once

#include "support/sandbox.hpp"
#include "tuner/context.hpp"

namespace semtune::test {

// Builds kernels of one problem on the current device, and can spoil them first.
class KernelBench {
 public:
  KernelBench(int lx, const Named& options) : KernelBench(lx, options, nullptr) {}
  // The operator is the user's own, unless it is null.
  KernelBench(int lx, const Named& options, const Operator* own);

  core::Request request;
  core::Context context;

  const core::TestData& data() { return context.test_data(request); }
  [[nodiscard]] core::Candidate candidate(const std::string& strategy) const;
  core::Binary compile(const core::Source& source);
  core::Kernel kernel(const core::Candidate& candidate);
  // At every size that a tuning verifies.
  core::Verdict verdict(const core::Candidate& candidate);
};

// Replaces the last occurrence of a text in the candidate's source.
core::Candidate edited(core::Candidate candidate, const std::string& from, const std::string& to);

}  // namespace semtune::test
