#include "tuner/builder.hpp"

#include <mutex>

#include "cache/binary_file.hpp"

namespace semtune::core {

const Compiler& Builder::compiler() { return compiler_ ? *compiler_ : compiler_.emplace(device_); }

std::vector<Built> Builder::build(const std::vector<Candidate>& candidates,
                                  const Deadline& deadline, std::size_t essential) {
  const Target& target = device_.target;
  const Compiler& tool = compiler();
  std::vector<Built> results;
  std::vector<std::size_t> missing;
  for (const Candidate& candidate : candidates) {
    auto stored = store_.find_binary(
        target, binary_name(hash_of(candidate.source), target.arch, tool.name()));
    if (!stored) missing.push_back(results.size());
    results.push_back(
        {.candidate = candidate, .binary = stored.value_or(Binary{}), .kept = stored.has_value()});
  }
  if (missing.empty()) return results;

  std::mutex mutex;
  std::size_t done = 0;
  log_.progress("compiling", done, missing.size());
  run_in_parallel(missing.size(), [&](std::size_t n) {
    Built& built = results[missing[n]];
    built.late = missing[n] >= essential && deadline.passed();
    if (built.late) {
      built.failure = "it was not compiled within time_limit";
      return;
    }
    try {
      built.binary = tool.compile(built.candidate.source);
      built.kept = store_.save_binary(target, built.binary);
    } catch (const Error& error) {
      built.failure = error.what();
    }
    const std::scoped_lock lock(mutex);
    ++compiled_;
    log_.progress("compiling", ++done, missing.size());
  });
  return results;
}

std::vector<Candidate> make_candidates(const Problem& problem, const Target& target,
                                       const std::vector<Strategy>& strategies) {
  std::vector<Candidate> candidates;
  candidates.reserve(strategies.size());
  for (const Strategy& strategy : strategies) {
    candidates.push_back(make_candidate(problem, target, strategy));
  }
  return candidates;
}

void require_binary(const Problem& problem, const Built& built) {
  if (!built.ok()) {
    fail(SEMTUNE_COMPILE_FAILED, "{} does not compile: {}", problem.title(), built.failure);
  }
}

}  // namespace semtune::core
