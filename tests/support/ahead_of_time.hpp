// Builds one problem's kernels for a chip that is not there.
#pragma once

#include "jit/instructions.hpp"
#include "space/pin.hpp"
#include "support/sandbox.hpp"
#include "tuner/shortlist.hpp"

namespace semtune::test {

// Gives the few sizes, or the whole range if SEMTUNE_TEST_ALL_SIZES is set.
inline std::vector<int> sizes_to_build(int least, int most, const std::vector<int>& few) {
  if (core::environment("SEMTUNE_TEST_ALL_SIZES").empty()) return few;
  std::vector<int> all;
  for (int lx = least; lx <= most; ++lx) all.push_back(lx);
  return all;
}

class AheadOfTime {
 public:
  AheadOfTime(const std::string& arch, int lx, const Named& options)
      : request(lx, settings_of(options)),
        target(core::target_named(arch)),
        builder_({.target = target}, core::Store(request.settings, core::Log()), core::Log()) {}

  core::BuildResult build(const core::Candidate& candidate) {
    core::BuildResult built = builder_.build({candidate}).front();
    require_binary(request.problem, built);
    return built;
  }
  core::BuildResult build(const core::Strategy& strategy) {
    return build(request.space(target).candidate(strategy));
  }
  core::InstructionCounts counts(const core::BuildResult& built) {
    return core::count_instructions(builder_.compiler().disassemble(built.binary));
  }
  core::InstructionCounts counts(const std::string& pin) {
    return counts(build(core::parse_strategy(pin + ",exact")));
  }

  // Unlike `semtune compile`, it leaves out the ceiling's kernels, which would take most of the
  // time.
  std::vector<core::BuildResult> build_candidates() {
    std::vector<core::BuildResult> candidates =
        build_shortlist(request, target, builder_).candidates;
    for (const core::BuildResult& built : candidates) require_binary(request.problem, built);
    return candidates;
  }

  // Gives the first candidate of each family.
  [[nodiscard]] std::vector<core::Strategy> one_of_each_family() const {
    std::vector<core::Strategy> firsts;
    for (const core::Strategy& strategy :
         seeded_strategies(request.space(target), request.settings.effort)) {
      if (std::ranges::count(firsts, strategy.family, &core::Strategy::family) == 0)
        firsts.push_back(strategy);
    }
    return firsts;
  }

  core::Request request;
  core::Target target;

 private:
  core::Builder builder_;
};

}  // namespace semtune::test
