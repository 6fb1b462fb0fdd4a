#include "tuner/bench.hpp"

#include <algorithm>

#include "tuner/timing_setup.hpp"
#include "tuner/tuner.hpp"
#include "tuner/wrong_kernels.hpp"

namespace semtune::core {

Benchmark bench(const Request& request, Context& context, TestSize size) {
  const std::int64_t elements = size.elements;
  constexpr std::size_t rounds = 15;
  Settings sized = request.settings;
  sized.elements = elements;
  const Plan plan = tune_or_load(request.with(sized), context);
  const std::vector<Ceiling> ceilings = request.problem.ceilings(context.target());
  std::vector<Candidate> sources;
  std::ranges::transform(ceilings, std::back_inserter(sources), &Ceiling::candidate);
  std::vector<Kernel> ceiling_kernels;
  for (const BuildResult& built : context.builder.build(sources)) {
    // All of them are needed here, since a missing one would flatter the fraction.
    require_binary(request.problem, built);
    ceiling_kernels.push_back(
        context.load_ceiling(request, built.binary, ceilings[ceiling_kernels.size()]));
  }

  TimingSetup setup(request, context, size);
  if (const Verdict verdict = setup.arrays().check(plan.loaded()); !verdict.ok()) {
    note_fault(request, context, plan.decision().binary, plan.entry().schedule, verdict.fault);
    fail(SEMTUNE_VERIFY_FAILED, "{} is wrong on {} elements: {}", plan.entry().strategy, elements,
         verdict.fault);
  }
  std::vector<std::size_t> candidates{setup.add(plan.loaded())};
  for (std::size_t n = 0; n < ceilings.size(); ++n) {
    candidates.push_back(setup.add(ceiling_kernels[n], ceilings[n].count_per_element));
  }

  Budget budget = budget_for(context.target(), Effort::normal);
  budget.sample *= 10;
  const int launches = calibrate(setup.stopwatch(), candidates.front(), budget).launches;
  const std::vector<double> times = time_together(setup.stopwatch(), candidates, launches, rounds);
  return {.entry = plan.entry(),
          .elements = elements,
          .bytes = setup.arrays().bytes_moved(),
          .time_us = times.front(),
          .ceiling_us = ceilings.empty() ? 0 : *std::min_element(times.begin() + 1, times.end())};
}

}  // namespace semtune::core
