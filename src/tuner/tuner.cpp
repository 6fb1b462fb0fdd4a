#include "tuner/tuner.hpp"

#include <algorithm>
#include <mutex>

#include "cache/claim.hpp"
#include "tuner/declaration.hpp"
#include "tuner/stored.hpp"
#include "tuner/track.hpp"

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

std::optional<Decision> recall_unless_retuning(Job& job, const Key& key,
                                               std::optional<Effort> effort) {
  return job.settings.mode == Mode::retune ? std::nullopt : recall(job, key, effort);
}

// Of the threads and processes that want an entry at once, one makes it and the others find it.
Choice make_once(Job& job, const Key& key, std::optional<Effort> effort, Origin if_found,
                 const std::function<Choice()>& make) {
  // One lock serves the whole process, since any other work would disturb a race.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  job.builder.compiler();  // with none, the call fails before it has made a folder
  const auto is_done = [&] {
    return job.settings.mode != Mode::retune && is_stored(job, key, effort);
  };
  std::optional<Claim> claim(std::in_place, job.settings.cache_dir, entry_path(key, effort),
                             job.deadline, job.log, is_done);
  if (is_done()) claim.reset();
  if (auto known = recall_unless_retuning(job, key, effort)) return {*known, if_found};
  Choice choice = make();
  choice.decision = keep(job, std::move(choice.decision));
  return choice;
}

// Stored under a key of its own, so that it can never pass for a winner.
Choice take_untimed(Job& job, const Strategy& strategy, Origin origin) {
  Key key = job.key(0);
  key.pin = to_text(strategy);
  key.reproducible = false;
  if (auto known = recall_unless_retuning(job, key, std::nullopt)) return {*known, origin};
  if (job.settings.mode == Mode::load_only) fail_with_miss(job, key, std::nullopt);
  return make_once(job, key, std::nullopt, origin, [&] {
    check_declaration(job);
    const Built built =
        job.builder.build({make_candidate(job.problem, job.target(), strategy)}).front();
    return Choice{verify_alone(job, built, key), origin};
  });
}

Choice take_default(Job& job) {
  const Strategy fallback = default_strategy(job.problem, job.target());
  if (!job.restriction.pin) return take_untimed(job, fallback, Origin::fallback);
  Restriction exact = job.restriction;
  if (exact.pin->leaves_family_open()) exact.pin->fixed = exact.pin->applied_to(fallback);
  exact.pin->exact = true;
  const auto only = strategies_for(job.problem, job.target(), job.settings.effort, exact);
  return take_untimed(job, only.front(), Origin::pinned);
}

// The default strategy, or if that does not work, the first candidate that does.
Choice take_first_that_works(Job& job) try {
  return take_default(job);
} catch (const NoKernelWorks& error) {
  for (const Strategy& strategy :
       strategies_for(job.problem, job.target(), Effort::quick, job.restriction)) {
    try {
      Choice choice =
          take_untimed(job, strategy, job.restriction.pin ? Origin::pinned : Origin::fallback);
      job.log.warn(fmt::format("{} runs in place of the default strategy: {}",
                               choice.decision.entry.strategy, trim(error.what())));
      return choice;
    } catch (const NoKernelWorks& other) {
      job.log.info(other.what());
    }
  }
  throw;
}

std::optional<Choice> nearest_stored(Job& job, int wanted) {
  std::vector<int> classes = size_classes(job.target().backend);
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

// Nothing if there is not the memory for it.
std::optional<Choice> tune_class(Job& job, int size_class) {
  if (!can_afford(job, size_class)) return std::nullopt;
  try {
    return make_once(job, job.key(size_class), job.settings.effort, Origin::cache,
                     [&] { return Choice{search(job, size_class), Origin::tuned}; });
  } catch (const Error& error) {
    if (error.status() != SEMTUNE_NO_MEMORY) throw;
    return std::nullopt;
  }
}

Choice make_do(Job& job, int wanted, std::string_view lack) {
  const bool retune = job.settings.mode == Mode::retune;
  std::optional<Choice> choice = retune ? std::nullopt : nearest_stored(job, wanted);
  std::vector<int> smaller = size_classes(job.target().backend);
  std::erase_if(smaller, [&](int size_class) { return size_class >= wanted; });
  for (; !choice && !smaller.empty() && !job.deadline.passed(); smaller.pop_back())
    choice = tune_class(job, smaller.back());
  if (!choice) choice = take_first_that_works(job);
  const Entry& entry = choice->decision.entry;
  job.log.warn(
      fmt::format("{}: too little {} to tune on 2^{} points, so it runs {}, {}",
                  job.problem.title(), lack, wanted, entry.strategy,
                  entry.timing ? fmt::format("tuned on 2^{}", entry.key.size_class) : "untimed"));
  return *choice;
}

Choice choose(Job& job) {
  const Mode mode = job.settings.mode;
  if (job.restriction.pin && job.restriction.pin->exact) return take_default(job);

  const int wanted = job.wanted_class();
  if (auto known = recall_unless_retuning(job, job.key(wanted), job.settings.effort))
    return {*known, Origin::cache};
  static_cast<void>(job.strategies());  // a pin that cannot run is the first thing to say
  if (mode == Mode::automatic || mode == Mode::retune) {
    if (job.deadline.passed()) return make_do(job, wanted, "time");
    auto tuned = tune_class(job, wanted);
    return tuned ? *tuned : make_do(job, wanted, "memory");
  }
  if (auto nearest = job.exact_class ? std::nullopt : nearest_stored(job, wanted)) return *nearest;
  if (mode == Mode::no_tune) return take_first_that_works(job);
  fail_with_miss(job, job.key(wanted), job.settings.effort);
}

}  // namespace

Plan tune_or_load(Job& job) {
  job.start_call();
  auto [decision, origin] = choose(job);
  job.log.info(fmt::format("{} on {}: {} ({})", job.problem.title(), job.device->info().target_id,
                           decision.entry.strategy, name_of(origin)));
  return {job, std::move(decision), origin};
}

}  // namespace semtune::core
