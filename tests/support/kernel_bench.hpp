#pragma once

#include "support/sandbox.hpp"
#include "tuner/context.hpp"

namespace semtune::test {

// Builds kernels of one problem on the current device, and can spoil them first.
class KernelBench {
 public:
  KernelBench(int lx, const Named& options)
      : request(lx, settings_of(options)), context(request.settings) {}

  core::Request request;
  core::Context context;

  const core::TestData& data() { return context.test_data(request); }
  [[nodiscard]] core::Candidate candidate(const std::string& strategy) const;
  core::Binary compile(const core::Source& source);
  core::Kernel kernel(const core::Candidate& candidate);
};

// Replaces the last occurrence of a text in the candidate's source.
core::Candidate edited(core::Candidate candidate, const std::string& from, const std::string& to);

}  // namespace semtune::test
