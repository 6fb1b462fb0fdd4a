#include "tuner/tuner.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "cache/advisory_lock.hpp"
#include "support/interrupt.hpp"
#include "tuner/stored.hpp"
#include "tuner/timing_setup.hpp"

namespace semtune::core {
namespace {

// Holds a decision, and where it came from.
struct Choice {
  Decision decision;
  Origin origin;
};

[[noreturn]] void fail_with_miss(const Request& request, Context& context, const Key& key,
                                 std::optional<Effort> effort) {
  fail(SEMTUNE_CACHE_MISS, "mode is load-only, and {} is not stored: {}", request.problem.title(),
       context.store.explain_miss(key, effort));
}

std::optional<Decision> find_unless_retuning(const Request& request, Context& context,
                                             const Key& key, std::optional<Effort> effort) {
  return request.settings.mode == Mode::retune ? std::nullopt
                                               : find_decision(request, context, key, effort);
}

// Of the threads and processes that want an entry at once, one makes it and the others find it.
Choice make_once(const Request& request, Context& context, const Key& key,
                 std::optional<Effort> effort, Origin if_found,
                 const std::function<Choice()>& make) {
  // One lock serves the whole process, since any other work would disturb a race.
  static std::mutex one_at_a_time;
  std::unique_lock lock(one_at_a_time, std::defer_lock);
  while (!lock.try_lock()) {
    stop_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  context.builder.compiler();  // with none, the call fails before it has made a folder
  const auto is_done = [&] {
    return request.settings.mode != Mode::retune && is_stored(context, key, effort);
  };
  std::optional<AdvisoryLock> entry_lock(std::in_place, request.settings.cache_dir,
                                         entry_path(key, effort), context.deadline, context.log,
                                         is_done);
  if (is_done()) entry_lock.reset();
  if (auto known = find_unless_retuning(request, context, key, effort)) return {*known, if_found};
  Choice choice = make();
  choice.decision = store_decision(request, context, std::move(choice.decision));
  return choice;
}

// The strategy is stored under a key of its own, so that it can never pass for a winner.
Choice choose_untimed(const Request& request, Context& context, const Strategy& strategy,
                      Origin origin) {
  Key key = request.key(context.device_info(), 0);
  key.pin = to_text(strategy);
  key.reproducible = false;
  if (auto known = find_unless_retuning(request, context, key, std::nullopt))
    return {*known, origin};
  if (request.settings.mode == Mode::load_only) fail_with_miss(request, context, key, std::nullopt);
  return make_once(request, context, key, std::nullopt, origin, [&] {
    request.problem.check_source(context.build_tools(request.problem));
    const BuildResult built =
        context.builder.build({make_candidate(request.problem, context.target(), strategy)})
            .front();
    return Choice{verify_alone(request, context, built, key), origin};
  });
}

Choice choose_default(const Request& request, Context& context) {
  const Strategy usual = request.problem.default_strategy(context.target());
  if (!request.restriction.pin)
    return choose_untimed(request, context, usual, Origin::default_strategy);
  Restriction exact = request.restriction;
  if (exact.pin->leaves_family_open()) exact.pin->fixed = exact.pin->applied_to(usual);
  exact.pin->exact = true;
  const auto only =
      strategies_for(request.problem, context.target(), request.settings.effort, exact);
  return choose_untimed(request, context, only.front(), Origin::pinned);
}

// The default strategy, or if that does not work, the first candidate that does.
Choice choose_first_that_works(const Request& request, Context& context) try {
  return choose_default(request, context);
} catch (const NoKernelWorks& error) {
  for (const Strategy& strategy :
       strategies_for(request.problem, context.target(), Effort::quick, request.restriction)) {
    try {
      Choice choice =
          choose_untimed(request, context, strategy,
                         request.restriction.pin ? Origin::pinned : Origin::default_strategy);
      context.log.warn(fmt::format("{} runs in place of the default strategy: {}",
                                   choice.decision.entry.strategy, trim(error.what())));
      return choice;
    } catch (const NoKernelWorks& other) {
      context.log.info(other.what());
    }
  }
  throw;
}

std::optional<Choice> nearest_stored(const Request& request, Context& context, int wanted) {
  std::vector<int> classes = size_classes(context.target().backend);
  std::ranges::sort(classes, {},
                    [&](int other) { return std::pair(std::abs(other - wanted), -other); });
  for (const int size_class : classes) {
    if (auto known = find_decision(request, context, request.key(context.device_info(), size_class),
                                   request.settings.effort)) {
      context.log.info(fmt::format("{}: using the entry for 2^{} points in place of 2^{}",
                                   request.problem.title(), size_class, wanted));
      return Choice{*known, Origin::cache};
    }
  }
  return std::nullopt;
}

// Returns nothing if there is not the memory for it.
std::optional<Choice> tune_class(const Request& request, Context& context, int size_class) {
  if (!fits_in_memory(request, context, size_class)) return std::nullopt;
  try {
    return make_once(request, context, request.key(context.device_info(), size_class),
                     request.settings.effort, Origin::cache,
                     [&] { return Choice{search(request, context, size_class), Origin::tuned}; });
  } catch (const Error& error) {
    if (error.status() != SEMTUNE_NO_MEMORY) throw;
    return std::nullopt;
  }
}

Choice choose_fallback(const Request& request, Context& context, int wanted,
                       std::string_view lack) {
  const bool retune = request.settings.mode == Mode::retune;
  std::optional<Choice> choice = retune ? std::nullopt : nearest_stored(request, context, wanted);
  std::vector<int> smaller = size_classes(context.target().backend);
  std::erase_if(smaller, [&](int size_class) { return size_class >= wanted; });
  for (; !choice && !smaller.empty() && !context.deadline.passed(); smaller.pop_back())
    choice = tune_class(request, context, smaller.back());
  if (!choice) choice = choose_first_that_works(request, context);
  const Entry& entry = choice->decision.entry;
  context.log.warn(
      fmt::format("{}: too little {} to tune on 2^{} points, so it runs {}, {}",
                  request.problem.title(), lack, wanted, entry.strategy,
                  entry.timing ? fmt::format("tuned on 2^{}", entry.key.size_class) : "untimed"));
  return *choice;
}

Choice choose(const Request& request, Context& context) {
  const Mode mode = request.settings.mode;
  if (request.restriction.pin && request.restriction.pin->exact)
    return choose_default(request, context);

  const int wanted = request.size_class(context.target());
  if (auto known = find_unless_retuning(
          request, context, request.key(context.device_info(), wanted), request.settings.effort))
    return {*known, Origin::cache};
  static_cast<void>(
      request.strategies(context.target()));  // a pin that cannot run is the first thing to say
  if (mode == Mode::automatic || mode == Mode::retune) {
    if (context.deadline.passed()) return choose_fallback(request, context, wanted, "time");
    auto tuned = tune_class(request, context, wanted);
    return tuned ? *tuned : choose_fallback(request, context, wanted, "memory");
  }
  if (auto nearest = request.settings.needs_exact_size_class
                         ? std::nullopt
                         : nearest_stored(request, context, wanted))
    return *nearest;
  if (mode == Mode::no_tune) return choose_first_that_works(request, context);
  fail_with_miss(request, context, request.key(context.device_info(), wanted),
                 request.settings.effort);
}

}  // namespace

Plan tune_or_load(const Request& request, Context& context) {
  const CallStart start(context);
  auto [decision, origin] = choose(request, context);
  context.log.info(fmt::format("{} on {}: {} ({})", request.problem.title(),
                               context.device_info().target_id, decision.entry.strategy,
                               name_of(origin)));
  return {request, context, std::move(decision), origin, start};
}

}  // namespace semtune::core
