#include "tuner/search_plan.hpp"

namespace semtune::core {
namespace {

// The seeds of any other chip are estimates, or another chip's.
bool has_measured_seeds(const Target& target) { return target.arch == "sm_90"; }

}  // namespace

// On the CPU the compilers would disturb the timing.
std::optional<SearchBudget> budget_to_learn(const Request& request, const Target& target) {
  const Settings& settings = request.settings;
  if (!target.is_gpu()) return std::nullopt;
  if (request.problem.is_raw) {
    const int evaluations = settings.effort == Effort::quick ? 32 : 200;
    return settings.budget.value_or(
        settings.effort == Effort::exhaustive ? SearchBudget{} : SearchBudget{evaluations});
  }
  if (settings.budget) return settings.budget->evaluations > 0 ? settings.budget : std::nullopt;
  if (settings.effort == Effort::exhaustive)
    return SearchBudget{.evaluations = 400, .seconds = 120};
  if (settings.effort == Effort::quick || has_measured_seeds(target)) return std::nullopt;
  return SearchBudget{.evaluations = 300, .seconds = 12};
}

bool asks_for_more_than(const Request& request, const Target& target, const Entry& entry) {
  const Settings& settings = request.settings;
  // An entry of a higher effort would hide the result.
  if (!settings.budget || settings.mode != Mode::automatic || entry.effort() != settings.effort ||
      !budget_to_learn(request, target))
    return false;
  const SearchRecord done = entry.search.value_or(SearchRecord{});
  return !done.is_complete && done.evaluations < settings.budget->evaluations &&
         done.seconds < settings.budget->seconds;
}

// The entries take turns, those of this chip first, since one chip's best may be far off on
// another.
std::vector<Strategy> hints_in_caches(const Request& request, const Context& context,
                                      const Key& key) {
  constexpr std::size_t most = 8;
  std::vector<StoredEntry> entries = context.store.list(name_prefix(key));
  std::ranges::stable_sort(entries, {}, [&](const StoredEntry& stored) {
    return std::pair(stored.entry.key.arch != key.arch,
                     std::abs(stored.entry.key.size_class - key.size_class));
  });
  for (StoredEntry& stored : entries) {
    std::erase_if(stored.entry.candidates, [](const CandidateResult& candidate) {
      return candidate.samples == 0 || candidate.outcome > Outcome::slower;
    });
    std::ranges::stable_sort(stored.entry.candidates, {}, [](const CandidateResult& one) {
      return std::pair(one.outcome, one.time_us);
    });
  }
  const Space space = request.space(context.target());
  std::vector<Strategy> hints;
  for (std::size_t place = 0; place < most; ++place) {
    for (const StoredEntry& stored : entries) {
      if (place >= stored.entry.candidates.size() || hints.size() == most) continue;
      try {
        const Strategy strategy =
            parse_strategy(stored.entry.candidates[place].strategy, request.problem.own_family());
        if (space.refuse(strategy).empty() && std::ranges::count(hints, strategy) == 0)
          hints.push_back(strategy);
      } catch (const Error&) {
        continue;  // The kernel has other knobs now.
      }
    }
  }
  return hints;
}

}  // namespace semtune::core
