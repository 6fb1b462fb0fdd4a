#include "tuner/search.hpp"

#include <algorithm>
#include <numeric>

#include "cache/claim.hpp"
#include "runtime/host.hpp"
#include "tuner/declaration.hpp"
#include "tuner/track.hpp"

namespace semtune::core {
namespace {

using Finalists = std::vector<CandidateSet::Verified>;

std::int64_t elements_in_class(const Job& job, int size_class) {
  return elements_for_points(job.problem, std::int64_t{1} << size_class);
}

// The ceiling only feeds the report, so a tuning can do without it.
std::optional<Kernel> ceiling_if_it_loads(const Job& job, const Built& built) try {
  return load_ceiling(job, built);
} catch (const Error& error) {
  job.log.warn(fmt::format("{}: the ceiling is not measured: {}", job.problem.title(),
                           built.ok() ? error.what() : trim(built.failure)));
  return std::nullopt;
}

// Those that tie come first, in the order of preference, and then the others by their times.
std::vector<std::size_t> ranking_of(const RaceResult& result) {
  std::vector<std::size_t> order(result.standings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t n) {
    return result.standings[n].tied ? 0 : result.standings[n].time;
  });
  return order;
}

// Makes the decision provisional if its race cannot be relied on.
void judge_race(const Job& job, const RaceResult& result, double noise, Decision& decision) {
  if (result.short_of_time) {
    job.log.warn(fmt::format(
        "{}: time_limit cut the race short, with a noise of {:.1f}%, so the result is provisional "
        "and is not stored",
        job.problem.title(), 100 * noise));
    decision.entry.provisional = decision.short_of_time = true;
  }
  if (result.standings.size() > 1 && noise > job.settings.noise_limit) {
    job.log.warn(fmt::format(
        "{}: the timing noise is {:.1f}%, which is over noise_limit ({:g}%), so the result is "
        "provisional and is not stored; something else may be using the device",
        job.problem.title(), 100 * noise, 100 * job.settings.noise_limit));
    decision.entry.provisional = true;
  }
}

// Gives nothing if no finalist is right at the timed size.
std::optional<Decision> race_finalists(Job& job, CandidateSet& candidates,
                                       const Finalists& finalists, int size_class,
                                       const std::optional<Kernel>& ceiling) {
  Track track(job, elements_in_class(job, size_class));
  for (const CandidateSet::Verified& finalist : finalists) {
    track.enter(finalist.kernel);
    candidates.run_once_if_watched(track.rig(), finalist);
  }

  job.log.progress("timing", 0, finalists.size());
  const Deadline clock;
  Budget budget = budget_for(job.target(), job.settings.effort);
  budget.most = 1e6 * job.deadline.seconds_left() / 2;
  budget.noise_limit = job.settings.noise_limit;
  const Calibration calibration = calibrate(track.stopwatch(), 0, budget);
  const RaceResult result = race(track.stopwatch(), finalists.size(), calibration, budget);
  Timing timing{.effort = job.settings.effort,
                .elements = track.rig().elements(),
                .bytes = track.bytes(),
                .noise = calibration.noise};
  if (ceiling) {
    const std::size_t entrant = track.enter_ceiling(*ceiling);
    timing.ceiling_us =
        time_together(track.stopwatch(), {entrant}, 2 * calibration.launches, 5).front();
  }
  timing.spent_ms = 1000 * clock.seconds_spent();
  job.log.progress("timing", finalists.size(), finalists.size());

  for (std::size_t n = 0; n < finalists.size(); ++n) {
    candidates.record(finalists[n].number, result.standings[n]);
  }
  for (const std::size_t n : ranking_of(result)) {
    if (!candidates.passes_on(track.rig(), finalists[n])) continue;
    Decision decision = candidates.decide(finalists[n].number, job.key(size_class));
    timing.time_us = result.standings[n].time;
    decision.entry.timing = timing;
    judge_race(job, result, calibration.noise, decision);
    return decision;
  }
  return std::nullopt;
}

}  // namespace

Decision search(Job& job, int size_class) {
  // What is wrong with a user's operator is said once here, and not by every candidate.
  check_declaration(job);
  job.sample();
  std::vector<Candidate> all = make_candidates(job.problem, job.target(), job.strategies());
  all.insert(all.begin(), ceiling_candidates(job.problem, job.target()).front());
  std::vector<Built> built = job.builder.build(all, Deadline(job.deadline.seconds_left() / 2), 2);
  const Built ceiling_binary = built.front();
  built.erase(built.begin());

  CandidateSet candidates(job, std::move(built));
  const DeviceInfo& device = job.device->info();
  const Claim turn(job.settings.cache_dir,
                   join({host_name(), name_of(device.target.backend), device.location}),
                   job.deadline, job.log);
  for (;;) {
    const Finalists finalists = candidates.verify_more();
    const std::optional<Kernel> ceiling = ceiling_if_it_loads(job, ceiling_binary);
    if (auto decision = race_finalists(job, candidates, finalists, size_class, ceiling)) {
      return *decision;
    }
  }
}

Decision verify_alone(Job& job, const Built& built, const Key& key, std::optional<int> size_class) {
  CandidateSet candidates(job, {built});
  try {
    // If the kernel fails, the next call of verify_more says why.
    for (bool passed = false; !passed;) {
      const Finalists finalists = candidates.verify_more();
      if (!size_class || !can_afford(job, *size_class)) break;
      Rig rig(*job.device, job.problem, job.sample(), {elements_in_class(job, *size_class)});
      passed = candidates.passes_on(rig, finalists.front());
    }
  } catch (const Error& error) {
    if (error.status() != SEMTUNE_NO_MEMORY) throw;
    Decision unverified = candidates.decide(0, key);
    job.log.warn(fmt::format("{}: the device is too full to verify {}, which runs unverified",
                             job.problem.title(), unverified.entry.strategy));
    unverified.entry.code_hash.reset();
    unverified.entry.provisional = true;
    return unverified;
  }
  return candidates.decide(0, key);
}

}  // namespace semtune::core
