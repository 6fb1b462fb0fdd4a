#include "tuner/compile_ahead.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace semtune::core {

std::vector<CompiledAhead> compile_ahead(const Request& request, const Target& target,
                                         const Log& log) {
  const Settings& settings = request.settings;
  std::vector<Candidate> candidates =
      make_candidates(request.problem, target, request.strategies(target));
  std::vector<CompiledAhead> results(candidates.size());
  for (const Ceiling& ceiling : request.problem.ceilings(target))
    candidates.push_back(ceiling.candidate);

  Builder builder({.target = target}, Store(settings, log), log);
  const std::vector<BuildResult> all = builder.build(candidates);
  const auto lost = [](const BuildResult& built) { return built.ok() && !built.kept; };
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
