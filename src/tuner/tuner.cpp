#include "tuner/tuner.hpp"

#include <algorithm>

#include "cache/advisory_lock.hpp"
#include "tuner/memory.hpp"
#include "tuner/search_plan.hpp"
#include "tuner/short_memory.hpp"
#include "tuner/stored.hpp"
#include "tuner/timing_setup.hpp"
#include "tuner/turn.hpp"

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
  if (request.settings.mode == Mode::retune) return std::nullopt;
  std::optional<Decision> known = find_decision(request, context, key, effort);
  const bool goes_on = known && effort &&
                       asks_for_more_than(request, context.target(), known->entry) &&
                       context.builder.has_compiler();
  return goes_on ? std::nullopt : known;
}

// The caller's reference may ask for plans of its own, in any thread, so it runs before a lock is
// taken. The context keeps its results.
void run_callers_reference(const Request& request, Context& context) {
  if (request.problem.reference_source != ReferenceSource::caller) return;
  {
    const Turn turn;
    request.problem.check_source(context.build_tools(request));
  }
  context.test_data(request);
}

// Of the threads and processes that want an entry at once, one makes it and the others find it.
Choice make_once(const Request& request, Context& context, const Key& key,
                 std::optional<Effort> effort, Origin if_found,
                 const std::function<Choice()>& make) {
  run_callers_reference(request, context);
  const Turn turn;
  context.builder.compiler();  // with none, the call fails before it has made a folder
  const auto is_done = [&] {
    return request.settings.mode != Mode::retune && !(effort && request.settings.budget) &&
           is_stored(context, key, effort);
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

Origin origin_if_untimed(const Request& request) {
  return request.restriction.pin ? Origin::pinned : Origin::default_strategy;
}

// The strategy is stored under a key of its own, so that it can never pass for a winner.
Choice choose_untimed(const Request& request, Context& context, const Strategy& strategy) {
  const Origin origin = origin_if_untimed(request);
  Key key = request.key(context.device_info(), 0);
  key.pin = to_text(strategy);
  key.reproducible = false;
  if (auto known = find_unless_retuning(request, context, key, std::nullopt))
    return {*known, origin};
  const Mode mode = request.settings.mode;
  // A call that can make an entry of its own does so, since a winner may be replaced.
  if (mode == Mode::load_only || (mode != Mode::retune && !context.builder.has_compiler())) {
    if (auto winner = find_pinned_winner(request, context, key)) return {*winner, origin};
  }
  if (mode == Mode::load_only) fail_with_miss(request, context, key, std::nullopt);
  return make_once(request, context, key, std::nullopt, origin, [&] {
    request.problem.check_source(context.build_tools(request));
    const BuildResult built =
        context.builder.build({request.space(context.target()).candidate(strategy)}).front();
    return Choice{verify_alone(request, context, built, key), origin};
  });
}

Choice choose_default(const Request& request, Context& context) {
  return choose_untimed(request, context, request.space(context.target()).untimed_strategy());
}

// The default strategy, or if that does not work, the first candidate that does.
Choice choose_first_that_works(const Request& request, Context& context) try {
  return choose_default(request, context);
} catch (const NoKernelWorks& error) {
  for (const Strategy& strategy :
       seeded_strategies(request.space(context.target()), Effort::quick)) {
    try {
      Choice choice = choose_untimed(request, context, strategy);
      context.log.warn(fmt::format("{} runs in place of the default strategy: {}",
                                   choice.decision.entry.strategy, trim(error.what())));
      return choice;
    } catch (const NoKernelWorks& other) {
      context.log.info(other.what());
    }
  }
  throw;
}

// Gives the keys of the same problem at every size, with the nearest first.
std::vector<Key> keys_by_nearness(const Request& request, const Context& context, int wanted) {
  const Key own = request.key(context.device_info(), wanted);
  std::vector<Key> keys;
  if (request.problem.is_raw) {
    keys = keys_at_other_sizes(request, context, own);
  } else {
    for (const int size_class : size_classes(context.target().backend))
      keys.emplace_back(own).size_class = size_class;
  }
  std::ranges::stable_sort(keys, {}, [&](const Key& key) {
    return std::pair(std::abs(key.size_class - wanted), -key.size_class);
  });
  return keys;
}

std::optional<Choice> nearest_stored(const Request& request, Context& context, int wanted) {
  for (const Key& key : keys_by_nearness(request, context, wanted)) {
    const auto known = find_decision(request, context, key, request.settings.effort);
    if (known && known->entry.key.size_class == key.size_class) {
      context.log.info(fmt::format("{}: using the entry for 2^{} points in place of 2^{}",
                                   request.problem.title(), key.size_class, wanted));
      return Choice{*known, Origin::cache};
    }
  }
  return std::nullopt;
}

// Returns nothing if there is not the memory for it.
std::optional<Choice> tune_class(const Request& request, Context& context, int size_class) {
  std::optional<Choice> choice;
  const auto tune = [&] {
    choice = make_once(request, context, request.key(context.device_info(), size_class),
                       request.settings.effort, Origin::cache,
                       [&] { return Choice{search(request, context, size_class), Origin::tuned}; });
  };
  return fits_in_memory(request, context, size_class) && has_memory_for(tune) ? choice
                                                                              : std::nullopt;
}

Choice choose_fallback(const Request& request, Context& context, int wanted,
                       std::string_view lack) {
  const bool retune = request.settings.mode == Mode::retune;
  std::optional<Choice> choice = retune ? std::nullopt : nearest_stored(request, context, wanted);
  std::vector<int> smaller = request.problem.workload.classes(context.target().backend);
  std::erase_if(smaller, [&](int size_class) { return size_class >= wanted; });
  for (; !choice && !smaller.empty() && !context.deadline.passed(); smaller.pop_back())
    choice = tune_class(request, context, smaller.back());
  if (!choice) choice = choose_first_that_works(request, context);
  const Entry& entry = choice->decision.entry;
  context.log.warn(fmt::format(
      "{}: too little {} to tune{}, so it runs {}, {}", request.problem.title(), lack,
      request.problem.is_raw ? "" : fmt::format(" on 2^{} points", wanted), entry.strategy,
      entry.timing ? fmt::format("tuned on 2^{}", entry.key.size_class) : "untimed"));
  if (!retune && choice->decision.has_passed()) {
    remember_decision(request, context, request.key(context.device_info(), wanted),
                      choice->decision, true);
  }
  return *choice;
}

Choice choose(const Request& request, Context& context) {
  const Mode mode = request.settings.mode;
  require_gpu_if_raw(request.problem, context.target());
  if (request.restriction.pin && request.restriction.pin->exact)
    return choose_default(request, context);

  const int wanted = request.size_class(context.target());
  if (auto known = find_unless_retuning(
          request, context, request.key(context.device_info(), wanted), request.settings.effort))
    return {*known, known->entry.timing ? Origin::cache : origin_if_untimed(request)};
  // A pin that cannot run is the first thing to say.
  seeded_strategies(request.space(context.target()),
                    request.problem.is_raw ? Effort::quick : request.settings.effort);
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
  const NestedCall nested;
  const CallStart start(context);
  auto [decision, origin] = choose(request, context);
  context.log.info(fmt::format("{} on {}: {} ({})", request.problem.title(),
                               context.device_info().target_id, decision.entry.strategy,
                               name_of(origin)));
  return {request, context, std::move(decision), origin, start};
}

}  // namespace semtune::core
