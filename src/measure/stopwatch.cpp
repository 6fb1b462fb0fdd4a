#include "measure/stopwatch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "measure/statistics.hpp"

namespace semtune::core {
namespace {

constexpr int most_launches = 1000;
constexpr std::size_t noise_samples = 15;
constexpr int most_noise_turns = 12;
// A coarse timer can report no time at all.
constexpr double least_microseconds = 1e-3;

int launches_lasting(double microseconds, double one_launch) {
  return static_cast<int>(
      std::clamp(std::ceil(microseconds / one_launch), 1.0, 1.0 * most_launches));
}

}  // namespace

std::vector<double> time_round(const Stopwatch& stopwatch, std::vector<std::size_t> candidates,
                               int launches, std::size_t round) {
  const auto shift = static_cast<std::ptrdiff_t>(round % candidates.size());
  std::ranges::rotate(candidates, candidates.begin() + shift);
  std::vector<double> times = stopwatch(candidates, launches);
  std::ranges::rotate(times, times.end() - shift);
  for (double& time : times) time = std::max(time, least_microseconds);
  return times;
}

Calibration calibrate(const Stopwatch& stopwatch, std::size_t candidate, const Budget& budget) {
  // The warm-up lasts a time and not a count, since clocks and caches settle in milliseconds,
  // whatever the kernel.
  double one_launch = 0;
  int launches = 1;
  for (double spent = 0; spent < budget.warm_up || one_launch == 0;) {
    one_launch = time_round(stopwatch, {candidate}, launches, 0).front();
    spent += one_launch * launches;
    launches = launches_lasting(budget.warm_up / 8, one_launch);
  }
  launches = launches_lasting(budget.sample, one_launch);
  double spent = 0;
  const auto noise_of = [&](std::size_t count) {
    const auto samples = time_round(stopwatch, std::vector(count, candidate), launches, 0);
    spent += launches * std::reduce(samples.begin(), samples.end());
    return deviation(samples) / median(samples);
  };
  double noise = noise_of(noise_samples);
  // So few samples give only a rough figure, and a disturbance may pass. A figure near the limit is
  // therefore measured again with more of them, and one over the limit several times.
  for (int turn = 0; turn < most_noise_turns && spent < budget.most / 8; ++turn) {
    if (noise <= (turn == 0 ? budget.noise_limit / 2 : budget.noise_limit)) break;
    noise = noise_of(turn == 0 ? 5 * noise_samples : 8 * noise_samples);
  }
  return {.launches = launches, .noise = noise};
}

std::vector<double> time_together(const Stopwatch& stopwatch,
                                  const std::vector<std::size_t>& candidates, int launches,
                                  std::size_t rounds) {
  std::vector<std::vector<double>> samples(candidates.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::vector<double> times = time_round(stopwatch, candidates, launches, round);
    for (std::size_t n = 0; n < times.size(); ++n) samples[n].push_back(times[n]);
  }
  std::vector<double> medians(samples.size());
  std::ranges::transform(samples, medians.begin(), median);
  return medians;
}

}  // namespace semtune::core
