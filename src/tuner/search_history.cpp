#include "tuner/search_history.hpp"

namespace semtune::core {

bool SearchHistory::replace_finalists(const Request& request, Context& context,
                                      const CandidateSet& failed) {
  constexpr std::size_t most = 12;
  for (std::size_t n = 0; n < finalists.size(); ++n) {
    const CandidateResult& last = failed.result(n);
    const auto earlier = std::ranges::find(results, last.strategy, &CandidateResult::strategy);
    earlier->outcome = last.outcome == Outcome::slower ? Outcome::failed : last.outcome;
    earlier->reason = last.reason;
  }
  std::multimap<double, std::string> left;
  for (const CandidateResult& result : results) {
    if (result.outcome == Outcome::slower && result.samples > 0)
      left.emplace(result.time_us, result.strategy);
  }
  const Space space = request.space(context.target());
  std::vector<Candidate> next;
  for (const auto& [time, strategy] : left) {
    if (next.size() < most)
      next.push_back(space.candidate(parse_strategy(strategy, request.problem.own_family())));
  }
  finalists = context.builder.build(next);
  return !finalists.empty();
}

// Where there are too many for one entry, it keeps those that came first.
void SearchHistory::add_to(Decision& decision) const {
  Entry& entry = decision.entry;
  const std::vector<CandidateResult> raced = std::exchange(entry.candidates, {});
  const double best_us = entry.timing ? entry.timing->time_us : 0;
  std::size_t bytes = 0;
  for (CandidateResult result : results) {
    const auto finalist = std::ranges::find(raced, result.strategy, &CandidateResult::strategy);
    if (finalist != raced.end()) {
      entry.candidates.emplace_back(*finalist).step = result.step;
      continue;
    }
    if (result.outcome == Outcome::slower)
      result.reason = fmt::format("{:.0f}% behind the winner in a brief timing",
                                  100 * std::max(0.0, result.time_us / best_us - 1));
    bytes += 400 + result.strategy.size() + 2 * result.reason.size();
    if (bytes < max_entry_bytes * 7 / 8) entry.candidates.push_back(std::move(result));
  }
  entry.search = record;
  entry.provisional = entry.provisional || short_of_time || has_passing_failure;
  decision.short_of_time = decision.short_of_time || short_of_time;
}

}  // namespace semtune::core
