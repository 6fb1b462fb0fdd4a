// Builds one problem's kernels for a chip that is not there.
#pragma once

#include "jit/instructions.hpp"
#include "space/pin.hpp"
#include "support/sandbox.hpp"
#include "tuner/shortlist.hpp"

namespace semtune::test {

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

  core::Request request;
  core::Target target;

 private:
  core::Builder builder_;
};

}  // namespace semtune::test
