#include "tuner/search.hpp"

#include <algorithm>

#include "cache/binary_file.hpp"
#include "cache/claim.hpp"
#include "measure/race.hpp"
#include "runtime/process.hpp"
#include "tuner/track.hpp"

namespace semtune::core {
namespace {

constexpr std::size_t max_reason_bytes = 2000;

// The candidates, what has become of each, and the kernels of those that are still in the running.
class Field {
 public:
  Field(Job& job, std::vector<Built> built) : job_(job), built_(std::move(built)) {
    for (std::size_t n = 0; n < built_.size(); ++n) {
      const auto& [candidate, binary, failure, kept, late] = built_[n];
      trials_.push_back({.strategy = to_text(candidate.strategy),
                         .resources = binary.resources,
                         .shared_bytes = candidate.shape.shared_bytes});
      if (!failure.empty()) lose(n, Outcome::failed, failure);
    }
    if (std::ranges::none_of(built_, &Built::ok)) require_binary(job.problem, built_.front());
  }

  void verify() {
    Checker checker(*job_.device, job_.problem, job_.sample());
    for (std::size_t n = 0; n < built_.size(); ++n) {
      job_.log.progress("verifying", n, built_.size());
      if (!built_[n].ok()) continue;
      if (job_.watch && job_.watch->faulted.contains(name_of_kernel(n))) {
        lose(n, Outcome::failed, "it faulted the device");
        continue;
      }
      watched(n, [&] { verify_one(n, checker); });
    }
    job_.log.progress("verifying", built_.size(), built_.size());
    require_survivor();
  }

  // Against the one that spills least, which therefore stays.
  void drop_heavy_spills() {
    const auto scratch = [&](const Runner& r) { return trials_[r.number].resources.scratch_bytes; };
    const int limit = 256 + 2 * scratch(*std::ranges::min_element(running_, {}, scratch));
    std::erase_if(running_, [&](const Runner& runner) {
      if (scratch(runner) <= limit) return false;
      lose(runner.number, Outcome::spills,
           fmt::format("{} bytes of scratch a thread", scratch(runner)));
      return true;
    });
  }

  Decision race_at(int size_class, const Built& ceiling_binary) {
    const Kernel ceiling = load_ceiling(job_, ceiling_binary);
    const std::int64_t elements = elements_for_points(job_.problem, std::int64_t{1} << size_class);
    Track track(job_, elements);
    for (const Runner& runner : running_) {
      track.enter(runner.kernel);
      // In the race itself, a fault could not be traced to its kernel.
      if (job_.watch) watched(runner.number, [&] { track.rig().run_once(runner.kernel); });
    }

    job_.log.progress("timing", 0, running_.size());
    const Deadline clock;
    Budget budget = budget_for(job_.target(), job_.settings.effort);
    budget.most = 1e6 * job_.deadline.seconds_left() / 2;
    const Calibration calibration = calibrate(track.stopwatch(), 0, budget);
    const RaceResult result = race(track.stopwatch(), running_.size(), calibration, budget);
    const double ceiling_us = time_together(track.stopwatch(), {track.enter_ceiling(ceiling)},
                                            2 * calibration.launches, 5)
                                  .front();
    const double spent_ms = 1000 * clock.seconds_spent();
    job_.log.progress("timing", running_.size(), running_.size());

    const std::size_t winner = choose(result, track.rig());
    Decision decision = decide(running_[winner].number, job_.key(size_class));
    decision.entry.timing = {.effort = job_.settings.effort,
                             .elements = elements,
                             .bytes = track.bytes(),
                             .time_us = result.standings[winner].time,
                             .ceiling_us = ceiling_us,
                             .noise = calibration.noise,
                             .spent_ms = spent_ms};
    return decision;
  }

  Decision decide(std::size_t n, const Key& key) {
    trials_[n].outcome = Outcome::winner;
    trials_[n].reason.clear();
    const Binary& binary = built_[n].binary;
    return {.entry = {.key = key,
                      .strategy = trials_[n].strategy,
                      .binary = binary_name(binary.source_hash, key.arch, binary.compiler),
                      .launch = built_[n].candidate.shape,
                      .trials = trials_,
                      .compiler = binary.compiler,
                      .written_by = SEMTUNE_VERSION},
            .binary = binary};
  }

 private:
  struct Runner {
    std::size_t number;
    Kernel kernel;
  };

  [[nodiscard]] std::string name_of_kernel(std::size_t n) const {
    return job_.problem.title() + ": " + trials_[n].strategy;
  }

  // If the work throws, the watch still names the kernel, unless it was only short of memory.
  template <class Work>
  void watched(std::size_t n, const Work& work) {
    if (job_.watch) job_.watch->running(name_of_kernel(n));
    try {
      work();
    } catch (const Error& error) {
      if (job_.watch && error.status() == SEMTUNE_NO_MEMORY) job_.watch->running("");
      throw;
    }
    if (job_.watch) job_.watch->running("");
  }

  void verify_one(std::size_t n, Checker& checker) {
    try {
      Kernel kernel = job_.load(built_[n].binary, built_[n].candidate.shape);
      if (passes(n, checker.check(kernel))) running_.push_back({n, std::move(kernel)});
    } catch (const Error& error) {
      // A refused launch costs one candidate. A fault has cost the context, and this throws.
      checker.synchronize();
      if (error.status() == SEMTUNE_NO_MEMORY) throw;
      lose(n, Outcome::failed, error.what());
    }
  }

  // The race's winner if it is right at the timed size too, else the fastest that is.
  std::size_t choose(const RaceResult& result, Rig& rig) {
    std::vector<std::size_t> order;
    for (std::size_t n = 0; n < running_.size(); ++n) {
      const Standing& standing = result.standings[n];
      Trial& trial = trials_[running_[n].number];
      trial.outcome = standing.tied ? Outcome::tie : Outcome::slower;
      trial.reason = standing.tied
                         ? "level with the winner, which is preferred"
                         : fmt::format("{:.1f}% behind the fastest", 100 * standing.behind);
      trial.samples = standing.samples;
      trial.time_us = standing.time;
      trial.spread = standing.spread;
      order.push_back(n);
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t n) {
      return result.standings[n].tied ? 0 : result.standings[n].time;
    });
    for (const std::size_t n : order) {
      if (passes(running_[n].number, rig.check(running_[n].kernel))) return n;
    }
    fail_verification();
  }

  bool passes(std::size_t n, const Verdict& verdict) {
    if (!verdict.ok()) lose(n, Outcome::wrong, verdict.fault);
    return verdict.ok();
  }

  void lose(std::size_t n, Outcome outcome, const std::string& reason) {
    trials_[n].outcome = outcome;
    trials_[n].reason = reason.substr(0, max_reason_bytes);
    const std::string message = fmt::format("{}: {} is out ({}): {}", job_.problem.title(),
                                            trials_[n].strategy, name_of(outcome), reason);
    if (outcome == Outcome::wrong) {
      job_.log.warn(message);
    } else {
      job_.log.info(message);
    }
  }

  void require_survivor() const {
    if (running_.empty()) fail_verification();
  }

  [[noreturn]] void fail_verification() const {
    const auto wrong = std::ranges::find(trials_, Outcome::wrong, &Trial::outcome);
    const Trial& example = wrong != trials_.end() ? *wrong : trials_.front();
    fail(wrong != trials_.end() ? SEMTUNE_VERIFY_FAILED : SEMTUNE_RUNTIME_ERROR,
         "no kernel for {} passed verification; with {}, {}", job_.problem.title(),
         example.strategy, example.reason);
  }

  Job& job_;
  std::vector<Built> built_;
  std::vector<Trial> trials_;
  std::vector<Runner> running_;
};

}  // namespace

Decision search(Job& job, int size_class) {
  job.sample();  // a user's source that does not compile fails once here, not in every candidate
  std::vector<Candidate> candidates = make_candidates(job.problem, job.target(), job.strategies());
  candidates.insert(candidates.begin(), ceiling_candidates(job.problem, job.target()).front());
  std::vector<Built> built =
      job.builder.build(candidates, Deadline(job.deadline.seconds_left() / 2), 2);
  const Built ceiling = built.front();
  built.erase(built.begin());
  const auto late = std::ranges::count_if(built, &Built::late);
  if (late > 0) {
    job.log.warn(
        fmt::format("{}: time_limit leaves out {} of {} candidates, so the result is not stored",
                    job.problem.title(), late, built.size()));
  }

  Field field(job, std::move(built));
  const DeviceInfo& device = job.device->info();
  const Claim turn(job.settings.cache_dir,
                   join({host_name(), name_of(device.target.backend), device.location}),
                   job.deadline, job.log);
  field.verify();
  field.drop_heavy_spills();
  Decision decision = field.race_at(size_class, ceiling);
  decision.provisional = late > 0;
  return decision;
}

Decision adopt(Job& job, const Strategy& strategy, const Key& key) {
  Field field(job, job.builder.build({make_candidate(job.problem, job.target(), strategy)}));
  Decision decision = field.decide(0, key);
  try {
    field.verify();
  } catch (const Error& error) {
    if (error.status() != SEMTUNE_NO_MEMORY) throw;
    job.log.warn(fmt::format("{}: the device is too full to verify {}, which runs unverified",
                             job.problem.title(), decision.entry.strategy));
    decision.provisional = true;
  }
  return decision;
}

}  // namespace semtune::core
