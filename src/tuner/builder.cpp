#include "tuner/builder.hpp"

#include <cmath>
#include <mutex>

#include "cache/binary_file.hpp"
#include "jit/failure.hpp"
#include "support/parallel.hpp"

namespace semtune::core {

const Compiler& Builder::compiler() { return compiler_ ? *compiler_ : compiler_.emplace(device_); }

bool Builder::has_compiler() try {
  compiler();
  return true;
} catch (const Error&) {
  return false;
}

std::string Builder::name_of_binary(const Compiler& tool, const Candidate& candidate) const {
  return binary_name(hash_of(candidate.source), device_.target.arch, tool.name());
}

BuildResult Builder::compile(const Compiler& tool, const Candidate& candidate,
                             const Deadline& deadline) const try {
  const double seconds =
      std::clamp<double>(std::ceil(deadline.seconds_left()), 1, max_compile_seconds);
  return {.candidate = candidate,
          .binary = tool.compile(candidate.source, static_cast<unsigned>(seconds)),
          .fresh = true};
} catch (const Error& error) {
  if (deadline.passed()) return {.candidate = candidate, .failure = late_failure, .late = true};
  const FailureCause cause = cause_of_failure(error.what());
  // A crash that happens again is put down to the kernel, or it would keep the problem from ever
  // being stored.
  const bool first_crash = cause == FailureCause::crash &&
                           !store_.note_crash(device_.target, name_of_binary(tool, candidate));
  return {.candidate = candidate,
          .failure = error.what(),
          .may_work_later = cause == FailureCause::circumstances || first_crash};
}

BuildResult Builder::compile_afresh(const Candidate& candidate) {
  const Compiler& tool = compiler();
  ++*compiled_;
  return compile(tool, candidate);
}

BuildResult Builder::find_or_compile_afresh(const Candidate& candidate) {
  const auto stored = store_.find_binary(device_.target, name_of_binary(compiler(), candidate));
  if (!stored) return compile_afresh(candidate);
  return {.candidate = candidate, .binary = *stored, .kept = true};
}

std::vector<BuildResult> Builder::build(const std::vector<Candidate>& candidates,
                                        const Deadline& deadline, std::size_t essential) {
  const Target& target = device_.target;
  const Compiler& tool = compiler();
  std::vector<BuildResult> results;
  std::vector<std::size_t> missing;
  for (const Candidate& candidate : candidates) {
    auto stored = store_.find_binary(target, name_of_binary(tool, candidate));
    if (!stored) missing.push_back(results.size());
    results.push_back(
        {.candidate = candidate, .binary = stored.value_or(Binary{}), .kept = stored.has_value()});
  }
  if (missing.empty()) return results;

  std::mutex mutex;
  std::size_t done = 0;
  log_.progress("compiling", done, missing.size());
  run_in_parallel(missing.size(), [&](std::size_t n) {
    BuildResult& built = results[missing[n]];
    built.late = missing[n] >= essential && deadline.passed();
    if (built.late) {
      built.failure = late_failure;
      return;
    }
    built = compile(tool, candidates[missing[n]]);
    built.kept = built.ok() && store_.save_binary(target, built.binary);
    const std::scoped_lock lock(mutex);
    ++*compiled_;
    log_.progress("compiling", ++done, missing.size());
  });
  return results;
}

std::future<void> Builder::start_building(BuildResult& built, const Deadline& deadline) {
  return start_in_background([this, &tool = compiler(), &built, deadline] {
    if (auto stored = store_.find_binary(device_.target, name_of_binary(tool, built.candidate))) {
      built.binary = std::move(*stored);
      built.kept = true;
      return;
    }
    built = compile(tool, built.candidate, deadline);
    built.kept = built.ok() && store_.save_binary(device_.target, built.binary);
    ++*compiled_;
  });
}

std::vector<Candidate> make_candidates(const Space& space,
                                       const std::vector<Strategy>& strategies) {
  std::vector<Candidate> candidates;
  candidates.reserve(strategies.size());
  for (const Strategy& strategy : strategies) {
    candidates.push_back(space.candidate(strategy));
  }
  return candidates;
}

void require_binary(const Problem& problem, const BuildResult& built) {
  if (!built.ok()) {
    fail(SEMTUNE_COMPILE_FAILED, "{} does not compile: {}", problem.title(), built.failure);
  }
}

}  // namespace semtune::core
