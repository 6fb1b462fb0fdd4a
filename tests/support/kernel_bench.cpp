#include "support/kernel_bench.hpp"

namespace semtune::test {

core::Candidate KernelBench::candidate(const std::string& strategy) const {
  return core::make_candidate(request.problem, context.target(), core::parse_strategy(strategy));
}

core::Binary KernelBench::compile(const core::Source& source) {
  return context.build_tools(request.problem).compile(source);
}

core::Kernel KernelBench::kernel(const core::Candidate& candidate) {
  return context.load(request, compile(candidate.source), candidate.schedule);
}

core::Candidate edited(core::Candidate candidate, const std::string& from, const std::string& to) {
  const auto at = candidate.source.rfind(from);
  REQUIRE(at != std::string::npos);
  candidate.source.replace(at, from.size(), to);
  return candidate;
}

}  // namespace semtune::test
