#include "space/candidates.hpp"

#include <algorithm>
#include <limits>

#include "space/element_shape.hpp"
#include "space/source.hpp"

namespace semtune::core {
namespace {

using Strategies = std::vector<Strategy>;

std::size_t limit_of(Effort effort) {
  if (effort == Effort::exhaustive) return std::numeric_limits<std::size_t>::max();
  return effort == Effort::quick ? 6 : 32;
}

// Throws the reason why the strategy is ruled out.
void check(const Problem& problem, const Target& target, const Restriction& restriction,
           const Strategy& strategy) {
  launch_shape(problem, target, strategy);
  if (restriction.reproducible && !gives_common_bits(strategy)) {
    fail(SEMTUNE_BAD_PIN, "reproducible=on rules it out, since it rounds differently");
  }
}

Strategies proposals_of(const Family& family, const Problem& problem, const Target& target,
                        Effort effort, const Restriction& restriction) {
  const std::optional<Pin>& pin = restriction.pin;
  if (pin && pin->exact) return {pin->completed()};
  Strategies list = family.proposals(problem, target, effort == Effort::exhaustive);
  for (Strategy& strategy : list) {
    if (strategy.knobs.contains("evenodd") &&
        (restriction.reproducible || !allows_even_odd(problem))) {
      strategy.knobs["evenodd"] = 0;
    }
    if (pin) strategy = pin->applied_to(strategy);
  }
  // Last, so that the reason for refusing a pin is about the pin alone.
  if (pin && !pin->leaves_family_open()) list.push_back(pin->completed());
  return list;
}

// On an H100, kstep and 1d win only on the smallest elements. Where pencil can run they keep their
// first guesses, and the rest would only cost compile time.
void drop_long_shots(const Problem& problem, std::vector<Strategies>& lists) {
  const auto list_of = [&](std::string_view family) {
    return std::ranges::find_if(lists, [&](const Strategies& list) {
      return !list.empty() && list.front().family == family;
    });
  };
  if (problem.lx() < 4 || list_of("pencil") == lists.end()) return;
  for (const auto& [family, kept] : {std::pair{"kstep", 2U}, {"1d", 1U}}) {
    const auto list = list_of(family);
    if (list != lists.end() && list->size() > kept) list->resize(kept);
  }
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

Strategy default_strategy(const Problem& problem, const Target& target) {
  if (problem.op.kind == Kind::element) return make_strategy(target.is_gpu() ? "kstep" : "simd");
  return make_strategy(std::ranges::find(families(), problem.op.kind, &Family::kind)->name);
}

Candidate make_candidate(const Problem& problem, const Target& target, const Strategy& strategy) {
  const LaunchShape shape = launch_shape(problem, target, strategy);
  return {strategy, shape, assemble_source(problem, target, strategy, shape)};
}

Strategies strategies_for(const Problem& problem, const Target& target, Effort effort,
                          const Restriction& restriction) {
  std::vector<Strategies> lists;
  std::string refusal;
  for (const Family& family : families()) {
    const bool wanted = restriction.pin && !restriction.pin->leaves_family_open()
                            ? restriction.pin->fixed.family == family.name
                            : family.kind == problem.op.kind && family.runs_on(target);
    if (!wanted) continue;
    Strategies& list = lists.emplace_back();
    for (const Strategy& strategy : proposals_of(family, problem, target, effort, restriction)) {
      try {
        check(problem, target, restriction, strategy);
        if (std::ranges::find(list, strategy) == list.end()) list.push_back(strategy);
      } catch (const Error& error) {
        refusal = error.what();
      }
    }
  }
  if (target.backend == Backend::cuda && effort != Effort::exhaustive)
    drop_long_shots(problem, lists);
  trim_to(limit_of(effort), lists);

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

Candidate plain_candidate(const Problem& problem, const Target& target) {
  const Strategy strategy{.family = "plain"};
  const LaunchShape shape{.threads = target.is_gpu() ? 64 : 1};
  return {strategy, shape, assemble_source(problem, target, strategy, shape)};
}

std::vector<Candidate> ceiling_candidates(const Problem& problem, const Target& target) {
  std::vector<Candidate> list;
  const auto add = [&](int threads, int bytes, int prefetch) {
    const Strategy strategy{"ceiling",
                            {{"bytes", bytes}, {"prefetch", prefetch}, {"occupancy", 0}}};
    const LaunchShape shape{.threads = threads,
                            .elements_per_block = threads * bytes / problem.real_bytes()};
    list.push_back({strategy, shape, assemble_ceiling_source(problem, target, strategy, shape)});
  };
  if (target.is_gpu()) {
    add(256, 16, 0);
    add(256, 8, 0);
    add(1024, 16, 0);
  } else {
    add(1, 64, 1);
    add(1, 64, 0);
  }
  return list;
}

}  // namespace semtune::core
