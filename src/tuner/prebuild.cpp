#include "tuner/prebuild.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"
#include "tuner/job.hpp"

namespace semtune::core {

std::vector<Prebuilt> prebuild(const Problem& problem, const Target& target,
                               const Settings& settings, const Log& log) {
  const Restriction restriction = restriction_for(problem, settings);
  std::vector<Candidate> candidates = make_candidates(
      problem, target, strategies_for(problem, target, settings.effort, restriction));
  std::vector<Prebuilt> results(candidates.size());
  std::ranges::move(ceiling_candidates(problem, target), std::back_inserter(candidates));

  Builder builder({.target = target}, Store(settings, log), log);
  const std::vector<Built> all = builder.build(candidates);
  const auto lost = [](const Built& built) { return built.ok() && !built.kept; };
  if (!settings.cache_is_off && std::ranges::any_of(all, lost)) {
    fail(SEMTUNE_RUNTIME_ERROR, "the binaries could not be written to {}",
         settings.cache_dir.empty() ? "a cache" : settings.cache_dir.string());
  }
  const Compiler& compiler = builder.compiler();
  run_in_parallel(results.size(), [&](std::size_t n) {
    results[n].built = all[n];
    if (all[n].ok() && target.backend == Backend::hip)
      results[n].disassembly = compiler.disassemble(all[n].binary);
  });
  return results;
}

}  // namespace semtune::core
