#include "tuner/search.hpp"

#include <algorithm>
#include <numeric>

#include "tuner/short_memory.hpp"
#include "tuner/shortlist.hpp"
#include "tuner/timed_search.hpp"
#include "tuner/timing_setup.hpp"

namespace semtune::core {
namespace {

using Finalists = std::vector<CandidateSet::Verified>;

// Keeps a ceiling with what became of its compile.
struct BuiltCeiling {
  Ceiling ceiling;
  BuildResult built;
};

// Keeps a ceiling that is ready to run.
struct LoadedCeiling {
  Kernel kernel;
  double count_per_element;
};

// The ceiling only feeds the report, so a tuning can do without it. It takes all or none, since a
// missing one would flatter the fraction.
std::vector<LoadedCeiling> load_if_possible(const Request& request, Context& context,
                                            const std::vector<BuiltCeiling>& ceilings) try {
  std::vector<LoadedCeiling> loaded;
  for (const auto& [ceiling, built] : ceilings) {
    if (!built.ok()) throw Error(SEMTUNE_COMPILE_FAILED, built.failure);
    loaded.push_back(
        {context.load_ceiling(request, built.binary, ceiling), ceiling.count_per_element});
  }
  return loaded;
} catch (const Error& error) {
  context.log.warn(fmt::format("{}: the ceiling is not measured: {}", request.problem.title(),
                               trim(error.what())));
  return {};
}

// Those that tie come first, in the order of preference, and then the others by their times.
std::vector<std::size_t> ranking_of(const RaceResult& result) {
  std::vector<std::size_t> order(result.timings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t n) {
    return result.timings[n].tied ? 0 : result.timings[n].time;
  });
  return order;
}

// Makes the decision provisional if its race cannot be relied on.
void judge_race(const Request& request, const Context& context, const RaceResult& result,
                double noise, Decision& decision) {
  if (result.short_of_time) {
    context.log.warn(fmt::format(
        "{}: time_limit cut the race short, with a noise of {:.1f}%, so the result is provisional "
        "and is not stored",
        request.problem.title(), 100 * noise));
    decision.entry.provisional = decision.short_of_time = true;
  }
  if (result.timings.size() > 1 && noise > request.settings.noise_limit) {
    context.log.warn(fmt::format(
        "{}: the timing noise is {:.1f}%, which is over noise_limit ({:g}%), so the result is "
        "provisional and is not stored; something else may be using the device",
        request.problem.title(), 100 * noise, 100 * request.settings.noise_limit));
    decision.entry.provisional = true;
  }
}

// Gives nothing if no finalist is right at the timed size.
std::optional<Decision> race_finalists(const Request& request, Context& context,
                                       CandidateSet& candidates, const Finalists& finalists,
                                       int size_class,
                                       const std::vector<BuiltCeiling>& built_ceilings) {
  const std::vector<LoadedCeiling> ceilings = load_if_possible(request, context, built_ceilings);
  TimingSetup setup(request, context, {request.problem.workload.elements_in_class(size_class)});
  for (const CandidateSet::Verified& finalist : finalists) {
    setup.add(*finalist.kernel);
    candidates.run_once_if_supervised(setup.arrays(), finalist);
  }

  context.log.progress("timing", 0, finalists.size());
  const Deadline clock;
  Budget budget = budget_for(context.target(), request.settings.effort);
  budget.most = 1e6 * context.deadline.seconds_left() / 2;
  budget.noise_limit = request.settings.noise_limit;
  const Calibration calibration = calibrate(setup.stopwatch(), 0, budget);
  const RaceResult result = race(setup.stopwatch(), finalists.size(), calibration, budget);
  Timing timing{.effort = request.settings.effort,
                .elements = setup.arrays().elements(),
                .bytes = setup.arrays().bytes_moved(),
                .noise = calibration.noise};
  if (!ceilings.empty()) {
    std::vector<std::size_t> numbers;
    numbers.reserve(ceilings.size());
    for (const auto& [kernel, count] : ceilings) numbers.push_back(setup.add(kernel, count));
    timing.ceiling_us =
        std::ranges::min(time_together(setup.stopwatch(), numbers, 2 * calibration.launches, 5));
  }
  timing.spent_ms = 1000 * clock.seconds_spent();
  context.log.progress("timing", finalists.size(), finalists.size());

  for (std::size_t n = 0; n < finalists.size(); ++n) {
    candidates.record(finalists[n].number, result.timings[n]);
  }
  for (const std::size_t n : ranking_of(result)) {
    if (!candidates.passes_on(setup.arrays(), finalists[n])) continue;
    Decision decision =
        candidates.decide(finalists[n].number, request.key(context.device_info(), size_class));
    timing.time_us = result.timings[n].time;
    decision.entry.timing = timing;
    judge_race(request, context, result, calibration.noise, decision);
    return decision;
  }
  return std::nullopt;
}

}  // namespace

Decision search(const Request& request, Context& context, int size_class) {
  // What is wrong with a user's operator is said once here, and not by every candidate.
  request.problem.check_source(context.build_tools(request));
  std::vector<Ceiling> likely = request.problem.ceilings(context.target());
  std::erase_if(likely, std::not_fn(&Ceiling::is_likely));
  const Deadline deadline(context.deadline.seconds_left() / 2);
  std::optional<SearchHistory> history = search_by_times(request, context, size_class, deadline);
  Shortlist list;
  if (history) {
    std::vector<Candidate> sources;
    std::ranges::transform(likely, std::back_inserter(sources), &Ceiling::candidate);
    list = {history->finalists, context.builder.build(sources)};
  } else {
    context.test_data(request);
    list = build_shortlist(request, context.target(), context.builder, likely, deadline);
  }
  std::vector<BuiltCeiling> ceilings;
  ceilings.reserve(likely.size());
  for (std::size_t n = 0; n < likely.size(); ++n) ceilings.push_back({likely[n], list.ceilings[n]});

  const AdvisoryLock device_lock = lock_device(request, context);
  std::optional<CandidateSet> candidates(std::in_place, request, context,
                                         std::move(list.candidates));
  for (;;) {
    try {
      const Finalists finalists = candidates->verify_more();
      if (auto decision =
              race_finalists(request, context, *candidates, finalists, size_class, ceilings)) {
        if (history) history->add_to(*decision);
        return *decision;
      }
    } catch (const NoKernelWorks&) {
      if (!history || !history->replace_finalists(request, context, *candidates)) throw;
      candidates.emplace(request, context, history->finalists);
    }
  }
}

Decision verify_alone(const Request& request, Context& context, const BuildResult& built,
                      const Key& key, std::optional<int> size_class) {
  CandidateSet candidates(request, context, {built});
  const bool verified = has_memory_for([&] {
    // If the kernel fails, the next call of verify_more says why.
    for (bool passed = false; !passed;) {
      const Finalists finalists = candidates.verify_more();
      if (!size_class || !fits_in_memory(request, context, *size_class)) break;
      const auto arrays =
          make_test_arrays(*context.device, request.problem.signature, context.test_data(request),
                           {request.problem.workload.elements_in_class(*size_class)});
      passed = candidates.passes_on(*arrays, finalists.front());
    }
  });
  if (verified) return candidates.decide(0, key);
  if (candidates.has_found_wrong_value()) {
    fail(SEMTUNE_NO_MEMORY,
         "{}: the kernel was wrong, and there is no memory to verify a new build",
         request.problem.title());
  }
  // Nothing has ever tested a user's kernel, unlike the library's.
  if (request.problem.is_raw)
    fail(SEMTUNE_NO_MEMORY,
         "{}: the device has no room for a copy of its arrays, on which to verify it; tune it "
         "ahead of the run",
         request.problem.title());
  Decision unverified = candidates.decide(0, key);
  context.log.warn(fmt::format("{}: the device is too full to verify {}, which runs unverified",
                               request.problem.title(), unverified.entry.strategy));
  unverified.entry.code_hash.clear();
  unverified.entry.provisional = true;
  return unverified;
}

}  // namespace semtune::core
