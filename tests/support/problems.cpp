#include "support/problems.hpp"

namespace semtune::test {

const core::Problem& problem_of(int lx, const core::Settings& settings) {
  static std::vector<std::shared_ptr<const core::Problem>> made;
  return *made.emplace_back(core::make_problem(lx, settings));
}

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
