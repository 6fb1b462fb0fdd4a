#include "support/kernel_bench.hpp"

#include "request_file/request_file.hpp"
#include "verify/verifier.hpp"

namespace semtune::test {
namespace {

// The tests' copy of the core cannot look into the library's handles, so the operator goes through
// a request file.
core::Settings settings_with(int lx, const Named& options, const Operator* own) {
  core::Settings settings = settings_of(options);
  if (own == nullptr) return settings;
  const core::TemporaryFolder folder;
  const Options asking =
      Options().op(*own).record(folder.path()).cache_dir("none").mode(Mode::load_only);
  semtune_plan* none = nullptr;
  REQUIRE(semtune_tune_or_load(lx, asking.get(), &none) != SEMTUNE_SUCCESS);
  settings.problem.own = core::read_requests(folder.path()).at(0).options.own;
  return settings;
}

}  // namespace

KernelBench::KernelBench(int lx, const Named& options, const Operator* own)
    : request(lx, settings_with(lx, options, own)), context(request.settings) {}

core::Verdict KernelBench::verdict(const core::Candidate& candidate) {
  return core::Verifier(*context.device, request.problem.signature, data())
      .check(kernel(candidate));
}

core::Candidate KernelBench::candidate(const std::string& strategy) const {
  return core::Space(request.problem, context.target()).candidate(core::parse_strategy(strategy));
}

core::Binary KernelBench::compile(const core::Source& source) {
  return context.build_tools(request).compile(source);
}

core::Kernel KernelBench::kernel(const core::Candidate& candidate) {
  return std::move(dynamic_cast<core::Kernel&>(
      *context.load(request, compile(candidate.source), candidate.schedule)));
}

core::Candidate edited(core::Candidate candidate, const std::string& from, const std::string& to) {
  const auto at = candidate.source.rfind(from);
  REQUIRE(at != std::string::npos);
  candidate.source.replace(at, from.size(), to);
  return candidate;
}

}  // namespace semtune::test
