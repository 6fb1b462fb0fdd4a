#include "tuner/candidate_set.hpp"

#include <algorithm>

#include "cache/binary_file.hpp"
#include "jit/failure.hpp"
#include "tuner/shortlist.hpp"
#include "tuner/wrong_kernels.hpp"

namespace semtune::core {
namespace {

constexpr std::size_t max_reason_bytes = 2000;

// After a fault, every call to the device fails.
bool is_lost(const Device& device) try {
  device.synchronize(device.make_queue()->stream());
  return false;
} catch (const Error& error) {
  return error.status() != SEMTUNE_NO_MEMORY;
}

}  // namespace

CandidateSet::CandidateSet(const Request& request, Context& context, std::vector<BuildResult> built,
                           Verifier* lent)
    : request_(request),
      context_(context),
      lent_(lent),
      built_(built.size()),
      results_(built.size()) {
  for (std::size_t n = 0; n < built.size(); ++n) {
    accept(n, std::move(built[n]));
    if (built_[n].ok() && !was_wrong_before(n)) untried_.push_back(n);
  }
}

void CandidateSet::accept(std::size_t number, BuildResult built) {
  results_[number] = {.strategy = to_text(built.candidate.strategy),
                      .registers = built.binary.resources.registers,
                      .scratch_bytes = built.binary.resources.scratch_bytes,
                      .shared_bytes = built.candidate.schedule.shared_bytes};
  if (!built.ok()) rule_out(number, Outcome::failed, built.failure);
  built_[number] = std::move(built);
}

std::vector<CandidateSet::Verified> CandidateSet::verify_more() {
  std::optional<Verifier> own;
  Verifier* verifier = lent_;
  std::vector<Verified> passed;
  while (passed.empty()) {
    while (untried_.empty()) build_one_more();
    if (verifier == nullptr)
      verifier =
          &own.emplace(*context_.device, request_.problem.signature, context_.test_data(request_));
    const std::vector<std::size_t> numbers = take_least_spilling();
    for (std::size_t done = 0; done < numbers.size(); ++done) {
      if (lent_ == nullptr) context_.log.progress("verifying", done, numbers.size());
      auto kernel = verify(numbers[done], *verifier);
      if (kernel && !repeats_one_of(passed, numbers[done]))
        passed.push_back({numbers[done], std::move(kernel)});
    }
    if (lent_ == nullptr) context_.log.progress("verifying", numbers.size(), numbers.size());
    // Another candidate with the same code may have failed meanwhile.
    std::erase_if(passed, [&](const Verified& one) { return was_wrong_before(one.number); });
  }
  confirm_faults(context_);
  return passed;
}

// This follows the verification, which may replace a spoilt binary by one with other code.
bool CandidateSet::repeats_one_of(const std::vector<Verified>& passed, std::size_t number) {
  const auto same = std::ranges::find_if(passed, [&](const Verified& earlier) {
    return is_same_kernel(built_[earlier.number], built_[number]);
  });
  if (same == passed.end()) return false;
  rule_out(number, Outcome::duplicate,
           "the same machine code as " + results_[same->number].strategy);
  return true;
}

bool CandidateSet::was_wrong_before(std::size_t number) {
  const BuildResult& built = built_[number];
  const auto fault = earlier_fault(request_, context_, built.binary, built.candidate.schedule);
  if (fault && (fault->starts_with(faulted_reason) || fault->starts_with(hung_reason))) {
    rule_out(number, Outcome::failed, *fault);
  } else if (fault) {
    rule_out_as_wrong(number, *fault);
  }
  return fault.has_value();
}

// Whatever spoilt a stored binary may have been mended since. Returns whether there is now a binary
// that is worth a try.
bool CandidateSet::rebuild(std::size_t number) {
  rebuilt_.insert(number);
  BuildResult rebuilt = context_.builder.compile_afresh(built_[number].candidate);
  if (!rebuilt.ok()) {
    built_[number].may_work_later = rebuilt.may_work_later;
    return false;
  }
  accept(number, std::move(rebuilt));
  return !was_wrong_before(number);
}

void CandidateSet::build_one_more() {
  if (const auto late = std::ranges::find_if(built_, &BuildResult::late); late != built_.end()) {
    const std::size_t number = late - built_.begin();
    accept(number, context_.builder.build({late->candidate}).front());
    if (built_[number].ok() && !was_wrong_before(number)) untried_.push_back(number);
    return;
  }
  for (std::size_t n = 0; n < built_.size(); ++n) {
    if (results_[n].outcome != Outcome::wrong || built_[n].fresh || rebuilt_.contains(n)) continue;
    if (!context_.builder.has_compiler()) break;
    if (rebuild(n)) return untried_.push_back(n);
  }
  fail_for_all();
}

std::vector<std::size_t> CandidateSet::take_least_spilling() {
  if (request_.problem.is_raw)
    return std::exchange(untried_, {});  // It may be meant to have arrays there.
  const auto scratch = [&](std::size_t n) { return results_[n].scratch_bytes; };
  const int least = scratch(std::ranges::min(untried_, {}, scratch));
  std::vector<std::size_t> taken;
  for (const std::size_t n : std::exchange(untried_, {})) {
    (spills_heavily(scratch(n), least) ? untried_ : taken).push_back(n);
  }
  for (const std::size_t n : untried_) {
    rule_out(n, Outcome::spills, fmt::format("{} bytes of scratch per thread", scratch(n)));
  }
  return taken;
}

std::shared_ptr<const LoadedKernel> CandidateSet::verify(std::size_t number, Verifier& verifier) {
  if (context_.faults.faulted.contains(name_of_kernel(number))) {
    context_.store.discard_binary(context_.target(), built_[number].binary);
    note_device_fault(number, context_.faults.faulted.at(name_of_kernel(number)));
    return nullptr;
  }
  std::shared_ptr<const LoadedKernel> kernel = verify_binary(number, verifier);
  if (!kernel && results_[number].outcome != Outcome::wrong) {
    // One call to the runtime that fails may be chance, or may come of a spoilt binary.
    const bool same_binary = built_[number].fresh || !context_.builder.has_compiler();
    if (same_binary || rebuild(number)) kernel = verify_binary(number, verifier);
  }
  if (kernel && rebuilt_.contains(number))
    context_.store.save_binary(context_.target(), built_[number].binary);
  return kernel;
}

std::shared_ptr<const LoadedKernel> CandidateSet::verify_binary(std::size_t number,
                                                                Verifier& verifier) {
  BuildResult& built = built_[number];
  std::shared_ptr<const LoadedKernel> passed;
  built.may_work_later = false;
  watch(number, [&] {
    try {
      std::shared_ptr<const LoadedKernel> kernel =
          context_.load(request_, built.binary, built.candidate.schedule);
      if (passes(number, verifier.check(*kernel))) passed = std::move(kernel);
    } catch (const Error& error) {
      // A refused launch costs one candidate. A fault has cost the context, and this throws.
      verifier.synchronize();
      // In a search the arrays are there already, so it is this kernel's scratch that does not fit.
      if (error.status() == SEMTUNE_NO_MEMORY && !is_in_users_search()) throw;
      built.may_work_later = cause_of_failure(error.what()) != FailureCause::kernel;
      rule_out(number, Outcome::failed, error.what());
    }
  });
  return passed;
}

bool CandidateSet::passes_on(TestArrays& arrays, const Verified& candidate) {
  bool passed = false;
  watch(candidate.number,
        [&] { passed = passes(candidate.number, arrays.check(*candidate.kernel)); });
  confirm_faults(context_);  // The reference has agreed with this kernel on fewer elements.
  return passed;
}

void CandidateSet::run_once_if_supervised(TestArrays& arrays, const Verified& candidate) {
  if (!context_.faults.note_running) return;
  watch(candidate.number, [&] {
    arrays.restore();
    arrays.launch(*candidate.kernel, std::nullopt);
    context_.device->synchronize(arrays.queue().stream());
  });
}

void CandidateSet::watch(std::size_t number, const std::function<void()>& work) try {
  context_.faults.run(name_of_kernel(number), request_.hang_limit(), work);
} catch (const Error& error) {
  if (!request_.problem.is_raw || !is_lost(*context_.device)) throw;
  note_device_fault(number, std::string(faulted_reason));
  fail(SEMTUNE_RUNTIME_ERROR, "{} faulted the device, and later runs leave it out: {}",
       name_of_kernel(number), error.what());
}

void CandidateSet::note_device_fault(std::size_t number, const std::string& reason) {
  rule_out(number, Outcome::failed, reason);
  if (!request_.problem.is_raw) return;
  // Only this fault is sure. The caller's reference may still be to blame for the others.
  auto unconfirmed = std::exchange(context_.unconfirmed_faults, {});
  note_fault(request_, context_, built_[number].binary, built_[number].candidate.schedule, reason);
  confirm_faults(context_);
  context_.unconfirmed_faults = std::move(unconfirmed);
}

bool CandidateSet::passes(std::size_t number, const Verdict& verdict) {
  if (verdict.ok()) return true;
  const BuildResult& built = built_[number];
  note_fault(request_, context_, built.binary, built.candidate.schedule, verdict.fault);
  rule_out_as_wrong(number, verdict.fault);
  return false;
}

void CandidateSet::rule_out_as_wrong(std::size_t number, const std::string& fault) {
  found_wrong_value_ = true;
  rule_out(number, Outcome::wrong, fault);
  // With a user's operator, the reference or the tolerance may be what is wrong, and a binary that
  // was stored earlier may be serving a program that has them right.
  if ((built_[number].fresh && built_[number].kept) || !request_.problem.is_users_own) {
    context_.store.discard_binary(context_.target(), built_[number].binary);
  }
}

void CandidateSet::record(std::size_t number, const RaceTiming& timing) {
  CandidateResult& result = results_[number];
  result.outcome = timing.tied ? Outcome::tie : Outcome::slower;
  result.reason = timing.tied ? "level with the winner, which is preferred"
                              : fmt::format("{:.1f}% behind the fastest", 100 * timing.behind);
  result.samples = timing.samples;
  result.time_us = timing.time;
  result.spread = timing.spread;
}

Decision CandidateSet::decide(std::size_t number, const Key& key) {
  const std::string title = request_.problem.title();
  const auto late = std::ranges::count_if(built_, &BuildResult::late);
  if (late > 0) {
    context_.log.warn(
        fmt::format("{}: time_limit leaves out {} of {} candidates, so the result is not stored",
                    title, late, built_.size()));
  }
  const auto lost = std::ranges::count_if(built_, &BuildResult::may_work_later);
  if (lost > 0) {
    const auto example =
        std::ranges::find_if(built_, &BuildResult::may_work_later) - built_.begin();
    context_.log.warn(fmt::format(
        "{}: {} of {} candidates failed for a reason that may pass, so the result is provisional "
        "and the next run tries them again: {}",
        title, lost, built_.size(), trim(results_[example].reason)));
  }

  results_[number].outcome = Outcome::winner;
  results_[number].reason.clear();
  const Binary& binary = built_[number].binary;
  return {.entry = {.key = key,
                    .strategy = results_[number].strategy,
                    .binary = binary_name(binary.source_hash, key.arch, binary.compiler),
                    .code_hash = hash_of(binary.code),
                    .schedule = built_[number].candidate.schedule,
                    .candidates = results_,
                    .compiler = binary.compiler,
                    .written_by = SEMTUNE_VERSION,
                    .provisional = late > 0 || lost > 0},
          .binary = binary,
          .short_of_time = late > 0};
}

std::string CandidateSet::name_of_kernel(std::size_t number) const {
  return request_.problem.title() + ": " + results_[number].strategy;
}

void CandidateSet::rule_out(std::size_t number, Outcome outcome, const std::string& reason) {
  results_[number].outcome = outcome;
  results_[number].reason = reason.substr(0, max_reason_bytes);
  const std::string message = fmt::format("{}: {} is out ({}): {}", request_.problem.title(),
                                          results_[number].strategy, name_of(outcome), reason);
  if (outcome == Outcome::wrong && !is_in_users_search()) {
    context_.log.warn(message);
  } else {
    context_.log.info(message);
  }
}

void CandidateSet::fail_for_all() const {
  const std::string title = request_.problem.title();
  if (std::ranges::none_of(built_, &BuildResult::ok)) {
    throw NoKernelWorks(SEMTUNE_COMPILE_FAILED,
                        fmt::format("{} does not compile: {}", title, built_.front().failure));
  }
  const auto wrong = std::ranges::find(results_, Outcome::wrong, &CandidateResult::outcome);
  const CandidateResult& example = wrong != results_.end() ? *wrong : results_.front();
  throw NoKernelWorks(wrong != results_.end() ? SEMTUNE_VERIFY_FAILED : SEMTUNE_RUNTIME_ERROR,
                      fmt::format("no kernel for {} passed verification; with {}, {}", title,
                                  example.strategy, example.reason));
}

}  // namespace semtune::core
