#include "tuner/tuner.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "tuner/stored.hpp"

namespace semtune::core {
namespace {

struct Choice {
  Decision decision;
  Origin origin;
};

[[noreturn]] void fail_with_miss(const Job& job, const Key& key, std::optional<Effort> effort) {
  fail(SEMTUNE_CACHE_MISS, "mode is load-only, and {} is not stored: {}", job.problem.title(),
       job.store.explain_miss(key, effort));
}

// Stored under a key of its own, so that it can never pass for a winner.
Choice take_untimed(Job& job, const Strategy& strategy, Origin origin) {
  Key key = job.key(0);
  key.pin = to_text(strategy);
  key.reproducible = false;
  if (job.settings.mode != Mode::retune) {
    if (auto known = recall(job, key, std::nullopt)) return {*known, origin};
  }
  if (job.settings.mode == Mode::load_only) fail_with_miss(job, key, std::nullopt);
  return {keep(job, adopt(job, strategy, key)), origin};
}

Choice take_default(Job& job) {
  if (!job.restriction.pin) {
    return take_untimed(job, default_strategy(job.problem, job.target()), Origin::fallback);
  }
  Restriction exact = job.restriction;
  exact.pin->exact = true;
  const auto only = strategies_for(job.problem, job.target(), job.settings.effort, exact);
  return take_untimed(job, only.front(), Origin::pinned);
}

std::optional<Choice> nearest_stored(Job& job, int wanted) {
  std::vector<int> classes = size_classes(job.target().backend);
  std::erase(classes, wanted);
  std::ranges::sort(classes, {},
                    [&](int other) { return std::pair(std::abs(other - wanted), -other); });
  for (const int size_class : classes) {
    if (auto known = recall(job, job.key(size_class), job.settings.effort)) {
      job.log.info(fmt::format("{}: using the entry for 2^{} points in place of 2^{}",
                               job.problem.title(), size_class, wanted));
      return Choice{*known, Origin::cache};
    }
  }
  return std::nullopt;
}

// The largest class, up to the one that is wanted, for which there is memory.
Choice tune(Job& job, int wanted) {
  // Two threads that timed at once would disturb each other, and might do the same work twice.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const bool retune = job.settings.mode == Mode::retune;
  if (auto known = retune ? std::nullopt : recall(job, job.key(wanted), job.settings.effort)) {
    return {*known, Origin::cache};
  }
  return {keep(job, search(job, wanted)), Origin::tuned};
}

Choice choose(Job& job) {
  const Mode mode = job.settings.mode;
  if (job.restriction.pin && job.restriction.pin->exact) return take_default(job);

  const int wanted = size_class_for(job.problem, job.target().backend, job.settings.elements);
  if (mode != Mode::retune) {
    if (auto known = recall(job, job.key(wanted), job.settings.effort))
      return {*known, Origin::cache};
  }
  if (mode == Mode::automatic || mode == Mode::retune) return tune(job, wanted);

  if (auto nearest = nearest_stored(job, wanted)) return *nearest;
  if (mode == Mode::no_tune) return take_default(job);
  static_cast<void>(job.strategies());  // a pin that cannot run is a better reason than the miss
  fail_with_miss(job, job.key(wanted), job.settings.effort);
}

}  // namespace

Plan tune_or_load(Job& job) {
  const auto start = std::chrono::steady_clock::now();
  auto [decision, origin] = choose(job);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  job.log.info(fmt::format("{} on {}: {} ({})", job.problem.title(), job.device->info().target_id,
                           decision.entry.strategy, name_of(origin)));
  return {job, std::move(decision), origin, spent.count()};
}

}  // namespace semtune::core
