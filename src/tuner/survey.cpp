#include "tuner/survey.hpp"

#include <algorithm>
#include <map>

#include "tuner/stored.hpp"
#include "verify/rig.hpp"

namespace semtune::core {
namespace {

struct Subject {
  Built built;
  std::string entry;
};

std::vector<Subject> stored_winners(const Job& job) {
  std::vector<Subject> winners;
  for (const auto& [entry, file] : job.store.list(name_prefix(job.key(0)))) {
    const std::optional<Binary> binary =
        job.store.find_binary(job.target(), entry.binary, entry.code_hash);
    if (!differences(entry.key, job.key_like(entry.key)).empty() || !binary) continue;
    try {
      winners.push_back({{.candidate = candidate_of(job, entry), .binary = *binary}, file});
    } catch (const Error& error) {
      job.log.warn(fmt::format("ignoring {}: {}", file.string(), error.what()));
    }
  }
  return winners;
}

Verdict examine(const Job& job, Checker& checker, const Subject& subject) {
  const Built& built = subject.built;
  if (!built.ok()) return {.fault = built.failure};
  const std::string name =
      fmt::format("{}: {}{}", job.problem.title(), to_text(built.candidate.strategy),
                  subject.entry.empty() ? "" : " from " + subject.entry);
  if (job.has_faulted(name)) return {.fault = "it faulted the device"};
  Verdict verdict;
  job.watched(name, [&] {
    try {
      verdict = checker.check(job.load(built.binary, built.candidate.shape));
    } catch (const Error& error) {
      // After a fault this throws, since every later kernel would fail with the context.
      checker.synchronize();
      verdict = {.fault = error.what()};
    }
  });
  return verdict;
}

// The odd ones out are the ones at fault.
void compare_bits(const std::vector<Verdict*>& verdicts) {
  std::map<std::string, int> votes;
  for (const Verdict* verdict : verdicts) ++votes[verdict->output_hash];
  if (votes.size() < 2) return;
  const auto usual = std::ranges::max_element(votes, {}, [](const auto& v) { return v.second; });
  for (Verdict* verdict : verdicts) {
    if (verdict->output_hash != usual->first) verdict->fault = "its bits differ from the others'";
  }
}

}  // namespace

std::vector<Finding> survey(Job& job) {
  std::vector<Subject> subjects;
  for (Built& built :
       job.builder.build(make_candidates(job.problem, job.target(), job.strategies()))) {
    subjects.push_back({.built = std::move(built)});
  }
  std::ranges::move(stored_winners(job), std::back_inserter(subjects));

  Checker checker(*job.device, job.problem, job.sample());
  std::vector<Finding> findings(subjects.size());
  std::vector<Verdict*> common;
  for (std::size_t n = 0; n < subjects.size(); ++n) {
    job.log.progress("verifying", n, subjects.size());
    const auto& [built, entry] = subjects[n];
    findings[n] = {to_text(built.candidate.strategy), entry, examine(job, checker, subjects[n])};
    if (findings[n].verdict.ok() && gives_common_bits(built.candidate.strategy)) {
      common.push_back(&findings[n].verdict);
    }
  }
  job.log.progress("verifying", subjects.size(), subjects.size());
  // An entry would vouch for such a binary, and the next run would serve it.
  for (std::size_t n = 0; n < subjects.size(); ++n) {
    if (!findings[n].verdict.ok()) job.store.discard_binary(job.target(), subjects[n].built.binary);
  }
  compare_bits(common);
  return findings;
}

}  // namespace semtune::core
