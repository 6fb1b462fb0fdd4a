#include "measure/race.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "measure/statistics.hpp"

namespace semtune::core {
namespace {

// In standard errors. Dropping the fastest cannot be undone, so it takes more than ending a tie.
constexpr double errors_to_drop = 4;
constexpr double errors_to_differ = 2.5;
// With gaps known this well, more rounds would change nothing.
constexpr double settled_error = tie_margin / 16;
constexpr std::size_t least_rounds = 5;
constexpr std::size_t most_rounds = 256;

// Times are kept as logarithms, in which drift adds and a gap is a ratio.
struct Runner {
  std::size_t entrant = 0;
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

// Over the rounds that both ran. A few cannot outvote a disturbance, so then only the best count.
double ratio_of(const Runner& runner, const Runner& leader) {
  const std::size_t rounds = runner.logs.size();
  if (rounds >= least_rounds) return std::exp(inlier_mean(differences(runner.logs, leader.logs)));
  return std::exp(runner.best() - std::ranges::min(std::span(leader.logs).first(rounds)));
}

// One stage of the race, with samples of its own.
class Stage {
 public:
  Stage(const std::vector<std::size_t>& entrants, const Calibration& calibration)
      : calibration_(calibration) {
    for (const std::size_t entrant : entrants) runners_.push_back({.entrant = entrant});
  }

  // Returns the time that it took.
  double run(const Stopwatch& stopwatch, double budget) {
    double spent = 0;
    while (levels_.size() < least_rounds || (spent < budget && undecided())) {
      spent += run_round(stopwatch);
      compare();
      drop_stragglers();
    }
    return spent;
  }

  [[nodiscard]] std::vector<std::size_t> entrants() const {
    std::vector<std::size_t> result(runners_.size());
    std::ranges::transform(runners_, result.begin(), &Runner::entrant);
    return result;
  }

  // Called on the last stage first, whose leader sets the scale. An entrant's own median would
  // carry the drift of the rounds that it ran in.
  void record(std::vector<Standing>& standings) const {
    const Runner& leader = *std::ranges::find(runners_, leader_, &Runner::entrant);
    const Standing later = standings[leader.entrant];
    const double time = later.samples > 0 ? later.time : std::exp(median(leader.logs));
    const auto place = [&](const Runner& runner, bool tied) {
      Standing& standing = standings[runner.entrant];
      if (standing.samples == 0) {
        const double ratio = ratio_of(runner, leader);
        standing = {.time = time * ratio,
                    .spread = deviation(runner.logs),
                    .behind = std::max(0.0, (1 + later.behind) * ratio - 1),
                    .tied = tied};
      }
      standing.samples += static_cast<int>(runner.logs.size());
    };
    for (const Runner& runner : runners_)
      place(runner, runner.gap <= std::max(tie_margin, errors_to_differ * runner.error));
    for (const Runner& runner : dropped_) place(runner, false);
  }

 private:
  [[nodiscard]] bool undecided() const {
    return levels_.size() < most_rounds && runners_.size() > 1 &&
           std::ranges::any_of(runners_, [](const Runner& r) { return r.error > settled_error; });
  }

  double run_round(const Stopwatch& stopwatch) {
    std::vector<double> times =
        time_round(stopwatch, entrants(), calibration_.launches, levels_.size());
    const double spent = calibration_.launches * std::accumulate(times.begin(), times.end(), 0.0);
    for (std::size_t n = 0; n < times.size(); ++n) {
      times[n] = std::log(times[n]);
      runners_[n].logs.push_back(times[n]);
    }
    levels_.push_back(median(times));
    return spent;
  }

  void compare() {
    const Runner& leader = *std::ranges::min_element(runners_, {}, [&](const Runner& runner) {
      return inlier_mean(differences(runner.logs, levels_));
    });
    leader_ = leader.entrant;
    std::vector<double> spreads;
    for (Runner& runner : runners_) {
      const std::vector<double> gaps = differences(runner.logs, leader.logs);
      runner.gap = inlier_mean(gaps);
      spreads.push_back(deviation(gaps));
    }
    // A few samples can agree by chance, so no spread counts as less than the usual one.
    const double floor = std::max(std::sqrt(2.0) * calibration_.noise, median(spreads));
    constexpr double price_of_trimming = 1.1;
    for (std::size_t n = 0; n < runners_.size(); ++n) {
      runners_[n].error = price_of_trimming * std::max(floor, spreads[n]) /
                          std::sqrt(static_cast<double>(levels_.size()));
    }
  }

  // Disturbances only ever slow a sample, so in the first rounds each runner is judged by its best.
  void drop_stragglers() {
    const std::size_t rounds = levels_.size();
    const double best = std::ranges::min_element(runners_, {}, &Runner::best)->best();
    std::erase_if(runners_, [&](const Runner& runner) {
      const double lag = runner.best() - best;
      const bool behind = rounds >= least_rounds
                              ? runner.gap > tie_margin + errors_to_drop * runner.error
                              : (rounds >= 2 && lag > std::log(4.0)) ||
                                    (rounds >= 3 && lag > 0.1 + 8 * calibration_.noise);
      if (behind) dropped_.push_back(runner);
      return behind;
    });
  }

  Calibration calibration_;
  std::vector<Runner> runners_;
  std::vector<Runner> dropped_;
  std::size_t leader_ = 0;
  std::vector<double> levels_;  // each round's median
};

}  // namespace

RaceResult race(const Stopwatch& stopwatch, std::size_t count, const Calibration& calibration,
                const Budget& budget) {
  constexpr double quiet = 0.01;
  const double wanted = budget.race * std::clamp(calibration.noise / quiet, 1.0, 10.0);
  const double allowed = std::min(budget.most, wanted);
  RaceResult result{.standings = std::vector<Standing>(count),
                    .short_of_time = count > 1 && allowed < std::max(budget.race, wanted / 2)};
  std::vector<std::size_t> everyone(count);
  std::iota(everyone.begin(), everyone.end(), 0);

  Stage heats(everyone, calibration);
  const double spent = heats.run(stopwatch, allowed / 2);
  Stage final(heats.entrants(), calibration);
  final.run(stopwatch, allowed - spent);

  final.record(result.standings);
  heats.record(result.standings);
  result.winner =
      std::ranges::find_if(result.standings, &Standing::tied) - result.standings.begin();
  return result;
}

}  // namespace semtune::core
