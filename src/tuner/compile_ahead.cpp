#include "tuner/compile_ahead.hpp"

#include <algorithm>

#include "jit/code_object.hpp"
#include "support/parallel.hpp"
#include "tuner/shortlist.hpp"

namespace semtune::core {

std::vector<CompiledAhead> compile_ahead(const Request& request, const Target& target,
                                         const Log& log) {
  const Settings& settings = request.settings;
  Builder builder({.target = target}, Store(settings, log), log);
  const Shortlist list =
      build_shortlist(request, target, builder, request.problem.ceilings(target));
  const auto lost = [](const BuildResult& built) { return built.ok() && !built.kept; };
  if (!settings.cache_is_off &&
      (std::ranges::any_of(list.candidates, lost) || std::ranges::any_of(list.ceilings, lost))) {
    fail(SEMTUNE_RUNTIME_ERROR, "the binaries could not be written to {}",
         settings.cache_dir.empty() ? "a cache" : settings.cache_dir.string());
  }
  const Compiler& compiler = builder.compiler();
  std::vector<CompiledAhead> results(list.candidates.size());
  run_in_parallel(results.size(), [&](std::size_t n) {
    const BuildResult& built = results[n].built = list.candidates[n];
    if (!built.ok()) return;
    const auto first =
        std::ranges::find_if(list.candidates, std::bind_front(is_same_kernel, std::cref(built)));
    if (&*first != &list.candidates[n]) results[n].same_as = first->candidate.strategy;
    RegisterUse registers{.vector = built.binary.resources.registers};
    if (target.backend == Backend::hip) {
      results[n].disassembly = compiler.disassemble(built.binary);
      registers.scalar = metadata_of(built.binary.code).scalar_registers;
    }
    if (target.is_gpu() && !request.problem.is_raw)
      results[n].residency = residency_of(target, built.candidate.schedule, registers);
  });
  return results;
}

}  // namespace semtune::core
