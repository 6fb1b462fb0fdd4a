#include "tuner/evaluator.hpp"

#include <cmath>

#include "measure/statistics.hpp"
#include "tuner/shortlist.hpp"

namespace semtune::core {

Evaluator::Evaluator(const Request& request, Context& context, int size_class)
    : request_(request),
      context_(context),
      verifier_(*context.device, request.problem.signature, context.test_data(request)),
      setup_(request, context, {request.problem.workload.elements_in_class(size_class)}) {}

// The verification has made the kernel's first launch, which may take several times as long.
void Evaluator::time(CandidateSet& alone, const LoadedKernel& kernel, double best_us,
                     CandidateResult& result) {
  constexpr double launch_delay_us = 30;
  constexpr double sample_us = 150;
  setup_.forget_kernels();
  const std::size_t number = setup_.add(kernel);
  std::vector<double> samples;
  alone.watch(0, [&] { samples = time_round(setup_.stopwatch(false), {number}, 1, 0); });
  if (samples.front() <= 1.25 * best_us + launch_delay_us) {
    const int launches = static_cast<int>(std::min(std::ceil(sample_us / samples.front()), 32.0));
    // A long kernel needs neither a lead nor many samples.
    const bool is_long = samples.front() > 30 * launch_delay_us;
    if (!is_long) samples.clear();
    alone.watch(0, [&] {
      const std::vector more =
          time_round(setup_.stopwatch(!is_long), std::vector(is_long ? 1 : 3, number), launches, 0);
      samples.insert(samples.end(), more.begin(), more.end());
    });
  }
  result.outcome = Outcome::slower;
  result.samples = static_cast<int>(samples.size());
  // The compilers compete for the host meanwhile, and can only add to a time.
  result.time_us = std::ranges::min(samples);
  result.spread = samples.size() > 1 ? deviation(samples) / median(samples) : 0;
}

CandidateResult Evaluator::evaluate(BuildResult& built, double best_us, bool has_ended_two_runs) {
  CandidateSet alone(request_, context_, {built}, &verifier_);
  CandidateResult result = alone.result(0);
  if (!built.ok()) return result;
  const std::string identity = identity_of(built.binary, built.candidate.schedule);
  if (const auto same = timed_.find(identity); same != timed_.end()) {
    const std::string strategy = result.strategy;
    result = same->second;
    result.outcome = Outcome::duplicate;
    result.reason = "the same machine code as " + std::exchange(result.strategy, strategy);
    return result;
  }
  if (!request_.problem.is_raw &&
      spills_heavily(result.scratch_bytes, least_scratch_.value_or(result.scratch_bytes))) {
    result.outcome = Outcome::spills;
    result.reason = fmt::format("{} bytes of scratch per thread", result.scratch_bytes);
    return result;
  }
  if (has_ended_two_runs) {
    alone.note_device_fault(
        0, fmt::format("{}, or hung: two processes ended while it ran", faulted_reason));
    return alone.result(0);
  }
  try {
    const std::vector<CandidateSet::Verified> passed = alone.verify_more();
    result = alone.result(0);
    result.reason.clear();
    time(alone, *passed.front().kernel, best_us, result);
    least_scratch_ = std::min(result.scratch_bytes, least_scratch_.value_or(result.scratch_bytes));
    timed_.emplace(identity, result);
  } catch (const NoKernelWorks&) {
    result = alone.result(0);
  }
  built = alone.built(0);
  return result;
}

}  // namespace semtune::core
