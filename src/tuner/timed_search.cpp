#include "tuner/timed_search.hpp"

#include <deque>
#include <list>

#include "cache/search_log.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"
#include "tuner/evaluator.hpp"
#include "tuner/search_plan.hpp"

namespace semtune::core {
namespace {

// A compiler's message for each of thousands of candidates would not fit an entry.
constexpr std::size_t most_bytes_of_a_reason = 400;

// Holds one search while it runs.
class TimedSearch {
 public:
  TimedSearch(const Request& request, Context& context, const Space& space, Searcher& searcher,
              int size_class, SearchBudget budget)
      : request_(request),
        context_(context),
        space_(space),
        searcher_(searcher),
        budget_(budget),
        key_(request.key(context.device_info(), size_class)),
        history_{.record = {.subject = subject_of_search(request.problem)}},
        log_(request.settings.cache_dir, key_, history_.record.subject),
        size_class_(size_class),
        device_lock_(lock_device(request, context)) {}

  SearchHistory run(const Deadline& deadline) {
    const std::vector<Strategy> first = searcher_.propose();
    // For the library's families, the budget is for what comes after the seeds.
    if (!request_.problem.is_raw) free_evaluations_ = static_cast<int>(first.size());
    resume();
    enqueue(first);
    essential_ = queue_.size();
    // The first candidates compile while the reference is built and run, which the budget leaves
    // out.
    start_builds(deadline);
    Evaluator evaluator(request_, context_, size_class_);
    clock_ = Deadline();
    show_progress();
    for (; !building_.empty(); start_builds(deadline)) {
      evaluate_one(evaluator);
      show_progress();
    }
    return finish();
  }

 private:
  // The future comes last, so that the thread has ended before its result goes.
  struct Build {
    BuildResult built;
    std::future<void> done;
  };

  [[nodiscard]] double seconds_spent() const { return earlier_seconds_ + clock_.seconds_spent(); }

  void resume() {
    std::vector<CandidateResult> earlier;
    const auto stored = request_.settings.mode == Mode::retune
                            ? std::nullopt
                            : context_.store.find(key_, Effort::quick);
    if (stored && stored->entry.search && stored->entry.search->subject == history_.record.subject)
      earlier = stored->entry.candidates;
    std::ranges::copy(log_.earlier_results(), std::back_inserter(earlier));
    std::erase_if(earlier, [](const CandidateResult& result) { return !result.step; });
    std::ranges::stable_sort(earlier, {},
                             [](const CandidateResult& result) { return result.step->evaluation; });
    for (CandidateResult& result : earlier) {
      try {
        const Strategy strategy = parse_strategy(result.strategy, request_.problem.own_family());
        if (!space_.refuse(strategy).empty() || !known_.insert(result.strategy).second) continue;
        if (result.outcome < Outcome::slower) result.outcome = Outcome::slower;
        earlier_seconds_ = std::max(earlier_seconds_, result.step.value_or(SearchStep{}).seconds);
        accept(strategy, result);
      } catch (const Error& error) {
        context_.log.info(error.what());
      }
    }
    if (!history_.results.empty())
      context_.log.info(fmt::format("{}: the search goes on after {} evaluations",
                                    request_.problem.title(), history_.results.size()));
  }

  // Returns whether any of them is new.
  bool enqueue(const std::vector<Strategy>& strategies) {
    const std::size_t before = known_.size();
    for (const Strategy& strategy : strategies) {
      if (!known_.insert(to_text(strategy)).second) continue;
      if (space_.refuse(strategy).empty()) {
        queue_.push_back(strategy);
      } else {
        searcher_.observe({.strategy = strategy});
      }
    }
    return known_.size() > before;
  }

  [[nodiscard]] bool has_budget_left() const {
    const int started = static_cast<int>(history_.results.size() + building_.size());
    return started < std::min(max_evaluations, free_evaluations_ + budget_.evaluations) &&
           seconds_spent() < budget_.seconds;
  }

  // A kernel that waits for the device keeps its compiler's place, so the search never runs far
  // ahead of what it knows.
  void start_builds(const Deadline& deadline) {
    history_.record.is_complete = false;
    while (building_.size() < cores_) {
      const bool is_first = history_.results.empty() && building_.empty();
      const bool is_essential = is_first || (essential_ > 0 && !request_.problem.is_raw);
      if (!is_essential && !has_budget_left()) return;
      while (queue_.empty() && enqueue(searcher_.propose())) {
      }
      history_.record.is_complete = queue_.empty() && !has_stopped_a_compile_;
      if (queue_.empty()) return;
      if (!is_first && deadline.passed()) {
        history_.short_of_time = is_essential || request_.problem.is_raw;
        return;
      }
      Build& build =
          building_.emplace_back(Build{.built = {.candidate = space_.candidate(queue_.front())}});
      build.done = context_.builder.start_building(
          build.built, Deadline(is_essential ? unlimited : budget_.seconds - seconds_spent()));
      queue_.pop_front();
      essential_ -= std::min<std::size_t>(essential_, 1);
    }
  }

  BuildResult take_finished_build() {
    for (;; building_.front().done.wait_for(std::chrono::milliseconds(2))) {
      stop_if_interrupted();
      const auto finished = std::ranges::find_if(building_, [](const Build& build) {
        return build.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
      });
      if (finished == building_.end()) continue;
      finished->done.get();
      BuildResult built = std::move(finished->built);
      building_.erase(finished);
      return built;
    }
  }

  void evaluate_one(Evaluator& evaluator) {
    BuildResult built = take_finished_build();
    has_stopped_a_compile_ = has_stopped_a_compile_ || built.late;
    if (built.late) return;
    // A compiler that crashes twice is put down to the kernel.
    if (built.may_work_later) built = context_.builder.build({built.candidate}).front();
    const std::string name = to_text(built.candidate.strategy);
    log_.note_start(name);
    CandidateResult result;
    try {
      result = evaluator.evaluate(built, best_.time_us, log_.has_ended_two_runs(name));
    } catch (const std::exception&) {
      log_.note_interrupt(name);
      throw;
    }
    if (result.outcome == Outcome::failed && first_failure_.empty())
      first_failure_ = name + ": " + result.reason;
    result.reason.resize(std::min(result.reason.size(), most_bytes_of_a_reason));
    result.step = {static_cast<int>(history_.results.size()) + 1, seconds_spent(), built.ok()};
    if (built.may_work_later) {
      history_.has_passing_failure = true;
      log_.note_interrupt(name);
    } else {
      log_.note_result(result);
    }
    accept(built.candidate.strategy, result);
    if (best_.strategy == name)
      context_.log.info(fmt::format("{}: evaluation {} is the best so far, with {:.4g} us: {}",
                                    request_.problem.title(), history_.results.size(),
                                    result.time_us, name));
    // Without a cache, a finalist would have to be compiled again.
    if (result.outcome == Outcome::slower && result.time_us < 1.5 * best_.time_us)
      kept_.emplace(name, std::move(built));
  }

  void accept(const Strategy& strategy, const CandidateResult& result) {
    const bool is_timed = result.samples > 0 && (result.outcome == Outcome::slower ||
                                                 result.outcome == Outcome::duplicate);
    searcher_.observe({strategy, result.step && result.step->compiled,
                       result.outcome == Outcome::duplicate,
                       is_timed ? std::optional(result.time_us) : std::nullopt});
    if (is_timed && result.time_us < best_.time_us) best_ = result;
    history_.results.push_back(result);
  }

  void show_progress() const {
    const std::size_t done = history_.results.size();
    const double by_time =
        static_cast<double>(done) * budget_.seconds / std::max(seconds_spent(), 1e-3);
    double total = std::min(max_evaluations, free_evaluations_ + budget_.evaluations);
    if (done > 0) total = std::min(total, by_time);
    context_.log.progress("searching", done, std::max(done, static_cast<std::size_t>(total)),
                          best_.strategy.empty() ? ""
                                                 : fmt::format("best {:.4g} us with {}",
                                                               best_.time_us, best_.strategy));
  }

  void report_failures() const {
    const std::string title = request_.problem.title();
    const std::vector<CandidateResult>& results = history_.results;
    const auto wrong = std::ranges::find(results, Outcome::wrong, &CandidateResult::outcome);
    if (best_.strategy.empty()) {
      const bool has_compiled = std::ranges::any_of(
          results, [](const CandidateResult& one) { return one.step && one.step->compiled; });
      const CandidateResult& example = wrong != results.end() ? *wrong : results.at(0);
      const std::string reason = wrong != results.end() || first_failure_.empty()
                                     ? example.strategy + ": " + example.reason
                                     : first_failure_;
      // The user will mend the cause, which may lie outside the key.
      SearchLog::remove(request_.settings.cache_dir, key_, history_.record.subject);
      if (!has_compiled)
        throw NoKernelWorks(SEMTUNE_COMPILE_FAILED,
                            fmt::format("{} does not compile: {}", title, reason));
      throw NoKernelWorks(
          wrong != results.end() ? SEMTUNE_VERIFY_FAILED : SEMTUNE_RUNTIME_ERROR,
          fmt::format("no kernel for {} passed verification; with {}", title, reason));
    }
    if (request_.problem.is_raw && wrong != results.end()) {
      context_.log.warn(
          fmt::format("{}: {} of {} candidates are wrong, and are left out; with {}, {}", title,
                      std::ranges::count(results, Outcome::wrong, &CandidateResult::outcome),
                      results.size(), wrong->strategy, wrong->reason));
    }
    if (history_.short_of_time)
      context_.log.warn(
          fmt::format("{}: time_limit stops the search after {} evaluations, so the result is not "
                      "stored; the next run goes on from there",
                      title, results.size()));
    if (history_.has_passing_failure)
      context_.log.warn(
          fmt::format("{}: candidates failed for a reason that may pass, so the result is "
                      "provisional and the next run tries them again",
                      title));
  }

  SearchHistory finish() {
    report_failures();
    for (const Strategy& strategy : searcher_.finalists()) {
      const auto kept = kept_.extract(to_text(strategy));
      history_.finalists.push_back(
          kept ? std::move(kept.mapped())
               : context_.builder.build({space_.candidate(strategy)}).front());
    }
    SearchRecord& record = history_.record;
    record.evaluations = std::max(0, static_cast<int>(history_.results.size()) - free_evaluations_);
    record.seconds = seconds_spent();
    record.is_complete = record.is_complete || history_.results.size() >= max_evaluations;
    return std::move(history_);
  }

  const Request& request_;
  Context& context_;
  const Space& space_;
  Searcher& searcher_;
  SearchBudget budget_;
  Key key_;
  SearchHistory history_;
  SearchLog log_;
  int size_class_;
  AdvisoryLock device_lock_;
  Deadline clock_;
  std::size_t cores_ = count_job_cores();
  double earlier_seconds_ = 0;
  int free_evaluations_ = 0;
  std::size_t essential_ = 0;  // of the first round, that have yet to start
  bool has_stopped_a_compile_ = false;
  std::set<std::string> known_;
  std::deque<Strategy> queue_;
  CandidateResult best_{.time_us = unlimited};
  std::string first_failure_;
  std::map<std::string, BuildResult> kept_;
  std::list<Build> building_;
};

}  // namespace

std::optional<SearchHistory> search_by_times(const Request& request, Context& context,
                                             int size_class, const Deadline& deadline) {
  const Space space = request.space(context.target());
  const std::optional<SearchBudget> budget = budget_to_learn(request, context.target());
  SearchStart start{.effort = request.settings.effort, .may_learn = budget.has_value()};
  if (budget)
    start.hints = hints_in_caches(request, context, request.key(context.device_info(), size_class));
  const std::unique_ptr<Searcher> searcher = request.method.start(space, start);
  if (!searcher->needs_times()) return std::nullopt;
  return TimedSearch(request, context, space, *searcher, size_class,
                     budget.value_or(SearchBudget{}))
      .run(deadline);
}

}  // namespace semtune::core
