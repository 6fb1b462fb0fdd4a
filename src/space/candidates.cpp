#include "space/candidates.hpp"

#include <algorithm>

#include "kinds/gpu_limits.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

using Strategies = std::vector<Strategy>;

constexpr std::size_t quick_candidates = 6;
constexpr std::size_t normal_candidates = 32;

// Throws the reason why the strategy is ruled out.
void check(const Problem& problem, const Target& target, const Restriction& restriction,
           const Strategy& strategy) {
  schedule_of(problem, target, strategy);
  if (restriction.reproducible && !keeps_common_order(problem, strategy)) {
    fail(SEMTUNE_BAD_PIN, "reproducible=on rules it out, since it rounds differently");
  }
}

Strategies proposals_of(const Family& family, const Problem& problem, const Target& target,
                        Effort effort, const Restriction& restriction) {
  const std::optional<Pin>& pin = restriction.pin;
  if (pin && pin->exact) return {pin->completed()};
  // The check of this strategy will say that a pinned family cannot run the problem at all.
  if (pin && family.group != problem.family_group) return {pin->completed()};
  Strategies list = family.proposals(
      problem, target,
      {.exhaustive = effort == Effort::exhaustive, .reproducible = restriction.reproducible});
  for (Strategy& strategy : list) {
    if (pin) strategy = pin->applied_to(strategy);
  }
  // This comes last, so that the reason for refusing a pin is about the pin alone.
  if (pin && !pin->leaves_family_open()) list.push_back(pin->completed());
  return list;
}

// The family's defaults, and those with one knob at one of its lowest values. The families propose
// what is fast, and for an operator with many fields all of that may be too large for the chip.
Strategies last_resorts_of(const Family& family, const Restriction& restriction) {
  Strategies list{make_strategy(family.name)};
  for (const Knob& knob : family.knobs) {
    list.push_back(make_strategy(family.name, {{knob.name, knob.least}}));
    if (knob.most > knob.least && !knob.power_of_two)
      list.push_back(make_strategy(family.name, {{knob.name, knob.least + 1}}));
  }
  for (Strategy& strategy : list) {
    if (restriction.pin) strategy = restriction.pin->applied_to(strategy);
  }
  return list;
}

// Holds each family's strategies that can run.
struct Runnable {
  std::vector<Strategies> lists;
  std::string refusal = "no family runs it there";  // of the last that cannot

  void add_family(const Problem& problem, const Target& target, const Restriction& restriction,
                  const Strategies& proposed) {
    Strategies& list = lists.emplace_back();
    for (const Strategy& strategy : proposed) {
      try {
        check(problem, target, restriction, strategy);
        if (std::ranges::find(list, strategy) == list.end()) list.push_back(strategy);
      } catch (const Error& error) {
        refusal = error.what();
      }
    }
  }
};

// Gives the lists before they are cut to the effort's number.
Runnable runnable_strategies(const Problem& problem, const Target& target, Effort effort,
                             const Restriction& restriction) {
  const std::optional<Pin>& pin = restriction.pin;
  std::vector<const Family*> wanted = families_for(problem, target);
  if (pin && !pin->leaves_family_open()) wanted = {&family_named(pin->fixed.family)};
  Runnable runnable;
  for (const Family* family : wanted) {
    runnable.add_family(problem, target, restriction,
                        proposals_of(*family, problem, target, effort, restriction));
  }
  if (!(pin && pin->exact) && std::ranges::all_of(runnable.lists, &Strategies::empty)) {
    Runnable others;
    for (const Family* family : wanted)
      others.add_family(problem, target, restriction, last_resorts_of(*family, restriction));
    runnable.lists = std::move(others.lists);
  }
  if (effort != Effort::exhaustive) problem.drop_unlikely(target, runnable.lists);
  return runnable;
}

std::string text_of_lists(const std::vector<Strategies>& lists) {
  std::string text;
  for (const Strategies& list : lists) {
    for (const Strategy& strategy : list) {
      text += strategy.family;
      for (const auto& [knob, value] : strategy.knobs)
        text.append(",").append(knob).append(std::to_string(value));
      text += '\n';
    }
  }
  return text;
}

}  // namespace

void trim_to(std::size_t limit, std::vector<Strategies>& lists) {
  const auto surplus = [](const Strategies& list) {
    if (list.size() < 2) return 0.0;
    return static_cast<double>(list.size()) / family_named(list.front().family).share;
  };
  std::size_t count = 0;
  for (const Strategies& list : lists) count += list.size();
  for (; count > limit; --count) {
    Strategies& longest = *std::ranges::max_element(lists, {}, surplus);
    if (longest.size() < 2) return;
    longest.pop_back();
  }
}

std::vector<const Family*> families_for(const Problem& problem, const Target& target) {
  std::vector<const Family*> suitable;
  for (const Family& family : families()) {
    if (family.group == problem.family_group && family.can_run_on(target) &&
        !family.is_wildcard()) {
      suitable.push_back(&family);
    }
  }
  return suitable;
}

Schedule schedule_of(const Problem& problem, const Target& target, const Strategy& strategy) {
  const Family& family = family_named(strategy.family);
  if (family.is_wildcard()) fail(SEMTUNE_BAD_PIN, "{} is no family that runs", family.name);
  if (family.group != problem.family_group) {
    fail(SEMTUNE_BAD_PIN, "the family {} runs another kind of operator", family.name);
  }
  if (!family.can_run_on(target)) {
    fail(SEMTUNE_BAD_PIN, "the family {} runs only on {}", family.name,
         target.is_gpu() ? "the CPU" : "a GPU");
  }
  Schedule schedule = family.schedule(problem, target, strategy);
  if (target.is_gpu()) check_gpu_limits(target, strategy, schedule);
  return schedule;
}

Candidate make_candidate(const Problem& problem, const Target& target, const Strategy& strategy) {
  const Family& family = family_named(strategy.family);
  const SourceParts parts{.file = family.file,
                          .macros = problem.operator_macros + problem.parameter_macros,
                          .knobs = strategy.knobs,
                          .knobs_left_off = family.knobs_left_off,
                          .schedule = schedule_of(problem, target, strategy)};
  return {strategy, parts.schedule, assemble_source(problem, target, parts)};
}

Strategies strategies_for(const Problem& problem, const Target& target, Effort effort,
                          const Restriction& restriction, std::size_t extra) {
  auto [lists, refusal] = runnable_strategies(problem, target, effort, restriction);
  if (effort != Effort::exhaustive)
    trim_to((effort == Effort::quick ? quick_candidates : normal_candidates) + extra, lists);

  Strategies all;
  for (const Strategies& list : lists) all.insert(all.end(), list.begin(), list.end());
  if (all.empty() && restriction.pin) {
    fail(SEMTUNE_BAD_PIN, "the pin '{}' cannot run {} on {}: {}", to_text(*restriction.pin),
         problem.title(), target.arch, refusal);
  }
  if (all.empty()) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} does not fit {}: {}", problem.title(), target.arch, refusal);
  }
  return all;
}

Strategy untimed_strategy(const Problem& problem, const Target& target,
                          const Restriction& restriction) {
  const std::optional<Pin>& pin = restriction.pin;
  Strategy usual = problem.default_strategy(target);
  if (pin) usual = pin->leaves_family_open() ? pin->applied_to(usual) : pin->completed();
  try {
    check(problem, target, restriction, usual);
    return usual;
  } catch (const Error&) {
    return strategies_for(problem, target, Effort::quick, restriction).front();
  }
}

// The strategies past the normal effort's number count too, since they take the places of repeats.
std::string hash_of_usual_candidates(const Problem& problem, const Target& target,
                                     const Restriction& restriction) {
  std::vector<Strategies> lists =
      runnable_strategies(problem, target, Effort::normal, restriction).lists;
  std::string text = text_of_lists(lists);
  for (const std::size_t limit : {normal_candidates, quick_candidates}) {
    trim_to(limit, lists);
    for (const Strategies& list : lists) text += fmt::format("{} ", list.size());
  }
  return hash_of(text);
}

std::string hash_of_all_candidates(const Problem& problem, const Target& target,
                                   const Restriction& restriction) {
  return hash_of(
      text_of_lists(runnable_strategies(problem, target, Effort::exhaustive, restriction).lists));
}

}  // namespace semtune::core
