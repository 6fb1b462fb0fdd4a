#include "measure/race.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "measure/statistics.hpp"

namespace semtune::core {
namespace {

// These two are in standard errors. Dropping the fastest cannot be undone, so it takes more than
// ending a tie.
constexpr double errors_to_drop = 4;
constexpr double errors_to_differ = 2.5;
// With gaps known this well, more rounds would change nothing.
constexpr double settled_error = tie_margin / 16;
constexpr std::size_t least_rounds = 5;
constexpr std::size_t most_rounds = 256;

// Keeps one candidate's times. They are logarithms, in which drift adds and a gap is a ratio.
struct CandidateTimes {
  std::size_t candidate = 0;
  std::vector<double> logs;
  double gap = 0;  // to the leader
  double error = 0;

  [[nodiscard]] double best() const { return std::ranges::min(logs); }
};

std::vector<double> differences(const std::vector<double>& a, const std::vector<double>& b) {
  std::vector<double> result(a.size());
  std::ranges::transform(a, b, result.begin(), std::minus{});
  return result;
}

// Compares the rounds that both ran. With only a few, one disturbance would decide, so then the
// best samples are compared.
double ratio_of(const CandidateTimes& one, const CandidateTimes& leader) {
  const std::size_t rounds = one.logs.size();
  if (rounds >= least_rounds) return std::exp(inlier_mean(differences(one.logs, leader.logs)));
  return std::exp(one.best() - std::ranges::min(std::span(leader.logs).first(rounds)));
}

// Runs one stage of the race, with samples of its own.
class Stage {
 public:
  Stage(const std::vector<std::size_t>& candidates, const Calibration& calibration)
      : calibration_(calibration) {
    for (const std::size_t candidate : candidates) remaining_.push_back({.candidate = candidate});
  }

  // Returns the time that it took.
  double run(const Stopwatch& stopwatch, double budget) {
    double spent = 0;
    while (levels_.size() < least_rounds || (spent < budget && undecided())) {
      spent += run_round(stopwatch);
      compare();
      drop_slow_candidates();
    }
    return spent;
  }

  [[nodiscard]] std::vector<std::size_t> candidates() const {
    std::vector<std::size_t> result(remaining_.size());
    std::ranges::transform(remaining_, result.begin(), &CandidateTimes::candidate);
    return result;
  }

  // This is called on the last stage first, whose leader sets the scale. A candidate's own median
  // would carry the drift of the rounds that it ran in.
  void record(std::vector<RaceTiming>& timings) const {
    const CandidateTimes& leader =
        *std::ranges::find(remaining_, leader_, &CandidateTimes::candidate);
    const RaceTiming later = timings[leader.candidate];
    const double time = later.samples > 0 ? later.time : std::exp(median(leader.logs));
    const auto place = [&](const CandidateTimes& one, bool tied) {
      RaceTiming& timing = timings[one.candidate];
      if (timing.samples == 0) {
        const double ratio = ratio_of(one, leader);
        timing = {.time = time * ratio,
                  .spread = deviation(one.logs),
                  .behind = std::max(0.0, (1 + later.behind) * ratio - 1),
                  .tied = tied};
      }
      timing.samples += static_cast<int>(one.logs.size());
    };
    for (const CandidateTimes& one : remaining_)
      place(one, one.gap <= std::max(tie_margin, errors_to_differ * one.error));
    for (const CandidateTimes& one : dropped_) place(one, false);
  }

 private:
  [[nodiscard]] bool undecided() const {
    return levels_.size() < most_rounds && remaining_.size() > 1 &&
           std::ranges::any_of(remaining_,
                               [](const CandidateTimes& r) { return r.error > settled_error; });
  }

  double run_round(const Stopwatch& stopwatch) {
    std::vector<double> times =
        time_round(stopwatch, candidates(), calibration_.launches, levels_.size());
    const double spent = calibration_.launches * std::accumulate(times.begin(), times.end(), 0.0);
    for (std::size_t n = 0; n < times.size(); ++n) {
      times[n] = std::log(times[n]);
      remaining_[n].logs.push_back(times[n]);
    }
    levels_.push_back(median(times));
    return spent;
  }

  void compare() {
    const CandidateTimes& leader = *std::ranges::min_element(
        remaining_, {},
        [&](const CandidateTimes& one) { return inlier_mean(differences(one.logs, levels_)); });
    leader_ = leader.candidate;
    std::vector<double> spreads;
    for (CandidateTimes& one : remaining_) {
      const std::vector<double> gaps = differences(one.logs, leader.logs);
      one.gap = inlier_mean(gaps);
      spreads.push_back(deviation(gaps));
    }
    // A few samples can agree by chance, so no spread counts as less than the usual one.
    const double floor = std::max(std::sqrt(2.0) * calibration_.noise, median(spreads));
    constexpr double trimming_factor = 1.1;
    for (std::size_t n = 0; n < remaining_.size(); ++n) {
      remaining_[n].error = trimming_factor * std::max(floor, spreads[n]) /
                            std::sqrt(static_cast<double>(levels_.size()));
    }
  }

  // Disturbances only ever slow a sample, so in the first rounds each candidate is judged by its
  // best.
  void drop_slow_candidates() {
    const std::size_t rounds = levels_.size();
    const double best = std::ranges::min_element(remaining_, {}, &CandidateTimes::best)->best();
    std::erase_if(remaining_, [&](const CandidateTimes& one) {
      const double lag = one.best() - best;
      const bool behind = rounds >= least_rounds
                              ? one.gap > tie_margin + errors_to_drop * one.error
                              : (rounds >= 2 && lag > std::log(4.0)) ||
                                    (rounds >= 3 && lag > 0.1 + 8 * calibration_.noise);
      if (behind) dropped_.push_back(one);
      return behind;
    });
  }

  Calibration calibration_;
  std::vector<CandidateTimes> remaining_;
  std::vector<CandidateTimes> dropped_;
  std::size_t leader_ = 0;
  std::vector<double> levels_;  // each round's median
};

}  // namespace

RaceResult race(const Stopwatch& stopwatch, std::size_t count, const Calibration& calibration,
                const Budget& budget) {
  constexpr double quiet = 0.01;
  const double wanted = budget.race * std::clamp(calibration.noise / quiet, 1.0, 10.0);
  const double allowed = std::min(budget.most, wanted);
  RaceResult result{.timings = std::vector<RaceTiming>(count),
                    .short_of_time = count > 1 && allowed < std::max(budget.race, wanted / 2)};
  std::vector<std::size_t> everyone(count);
  std::iota(everyone.begin(), everyone.end(), 0);

  Stage first_stage(everyone, calibration);
  const double spent = first_stage.run(stopwatch, allowed / 2);
  Stage final(first_stage.candidates(), calibration);
  final.run(stopwatch, allowed - spent);

  final.record(result.timings);
  first_stage.record(result.timings);
  result.winner = std::ranges::find_if(result.timings, &RaceTiming::tied) - result.timings.begin();
  return result;
}

}  // namespace semtune::core
