#include "tuner/bench.hpp"

#include <algorithm>

#include "tuner/track.hpp"
#include "tuner/tuner.hpp"

namespace semtune::core {

Benchmark bench(Job& job, std::int64_t elements) {
  constexpr std::size_t rounds = 15;
  job.settings.elements = elements;
  const Plan plan = tune_or_load(job);
  std::vector<Kernel> ceilings;
  // All of them are needed here, since a missing one would flatter the fraction.
  for (const Built& built : job.builder.build(ceiling_candidates(job.problem, job.target()))) {
    ceilings.push_back(load_ceiling(job, built));
  }

  Track track(job, elements);
  if (const Verdict verdict = track.rig().check(plan.kernel()); !verdict.ok()) {
    fail(SEMTUNE_VERIFY_FAILED, "{} is wrong on {} elements: {}", plan.entry().strategy, elements,
         verdict.fault);
  }
  std::vector<std::size_t> entrants{track.enter(plan.kernel())};
  for (const Kernel& ceiling : ceilings) entrants.push_back(track.enter_ceiling(ceiling));

  Budget budget = budget_for(job.target(), Effort::normal);
  budget.sample *= 10;
  const int launches = calibrate(track.stopwatch(), entrants.front(), budget).launches;
  const std::vector<double> times = time_together(track.stopwatch(), entrants, launches, rounds);
  return {.strategy = plan.entry().strategy,
          .elements = elements,
          .bytes = track.bytes(),
          .time_us = times.front(),
          .ceiling_us = *std::min_element(times.begin() + 1, times.end())};
}

}  // namespace semtune::core
