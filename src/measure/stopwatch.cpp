#include "measure/stopwatch.hpp"

#include <algorithm>
#include <cmath>

#include "measure/statistics.hpp"

namespace semtune::core {
namespace {

constexpr int most_launches = 1000;
constexpr std::size_t noise_samples = 15;
// A coarse timer can report no time at all.
constexpr double least_microseconds = 1e-3;

int launches_lasting(double microseconds, double one_launch) {
  return static_cast<int>(
      std::clamp(std::ceil(microseconds / one_launch), 1.0, 1.0 * most_launches));
}

}  // namespace

std::vector<double> time_round(const Stopwatch& stopwatch, std::vector<std::size_t> entrants,
                               int launches, std::size_t round) {
  const auto shift = static_cast<std::ptrdiff_t>(round % entrants.size());
  std::ranges::rotate(entrants, entrants.begin() + shift);
  std::vector<double> times = stopwatch(entrants, launches);
  std::ranges::rotate(times, times.end() - shift);
  for (double& time : times) time = std::max(time, least_microseconds);
  return times;
}

Calibration calibrate(const Stopwatch& stopwatch, std::size_t entrant, const Budget& budget) {
  // By time, not by count: clocks and caches settle in milliseconds, whatever the kernel.
  double one_launch = 0;
  int launches = 1;
  for (double spent = 0; spent < budget.warm_up || one_launch == 0;) {
    one_launch = time_round(stopwatch, {entrant}, launches, 0).front();
    spent += one_launch * launches;
    launches = launches_lasting(budget.warm_up / 8, one_launch);
  }
  launches = launches_lasting(budget.sample, one_launch);
  const auto samples = time_round(stopwatch, std::vector(noise_samples, entrant), launches, 0);
  return {.launches = launches, .noise = deviation(samples) / median(samples)};
}

std::vector<double> time_together(const Stopwatch& stopwatch,
                                  const std::vector<std::size_t>& entrants, int launches,
                                  std::size_t rounds) {
  std::vector<std::vector<double>> samples(entrants.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::vector<double> times = time_round(stopwatch, entrants, launches, round);
    for (std::size_t n = 0; n < times.size(); ++n) samples[n].push_back(times[n]);
  }
  std::vector<double> medians(samples.size());
  std::ranges::transform(samples, medians.begin(), median);
  return medians;
}

}  // namespace semtune::core
