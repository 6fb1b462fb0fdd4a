#include "measure/race.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kinds/element/geometry.hpp"
#include "support/catch.hpp"

namespace semtune::core {
namespace {

constexpr Budget budget{.warm_up = 15e3, .sample = 150, .race = 90e3};
constexpr int seeds = 200;

// A device with these true times, in microseconds.
struct Simulation {
  std::vector<double> times;
  double noise = 0;
  double drift = 0;     // slow swings of the clock
  double outliers = 0;  // the share of samples that take two to six times as long
  double cold = 0;      // how much slower the first 10 ms are
  double heating = 0;   // how much slower it is after 100 ms of work
  Random random{0};
  double now = 0;
  std::vector<int> launches = std::vector<int>(times.size());

  double sample(std::size_t candidate, int count) {
    const double normal = std::sqrt(-2 * std::log(1 - random.between(0, 1))) *
                          std::cos(random.between(0, 2 * std::numbers::pi));
    double time = times[candidate] * std::exp(noise * normal) * (1 + drift * std::sin(now / 40e3));
    if (random.between(0, 1) < outliers) time *= random.between(2, 6);
    if (now < 10e3) time *= 1 + cold;
    time *= 1 + heating * now / 100e3;
    now += time * count;
    launches[candidate] += count;
    return time;
  }

  Stopwatch stopwatch() {
    return [this](const std::vector<std::size_t>& order, int count) {
      std::vector<double> results(order.size());
      std::ranges::transform(order, results.begin(), [&](auto n) { return sample(n, count); });
      return results;
    };
  }

  RaceResult run(unsigned seed) {
    random = Random(seed);
    now = 0;
    return race(stopwatch(), times.size(), calibrate(stopwatch(), 0, budget), budget);
  }

  int wins_of(std::size_t candidate) {
    int wins = 0;
    for (int seed = 0; seed < seeds; ++seed) wins += run(seed).winner == candidate ? 1 : 0;
    return wins;
  }
};

// The fastest comes late in the order of preference, and is 5% ahead of the first.
std::vector<double> field() {
  std::vector<double> times(32);
  for (std::size_t n = 0; n < times.size(); ++n) times[n] = 210 + 4.0 * static_cast<double>(n);
  times[20] = 200;
  return times;
}

}  // namespace

TEST_CASE("The race finds the fastest under 8% noise, drift and outliers", "[unsanitized]") {
  CHECK(Simulation{.times = field(), .noise = 0.08}.wins_of(20) >= 0.98 * seeds);
  CHECK(Simulation{.times = field(), .noise = 0.002, .drift = 0.2}.wins_of(20) == seeds);
  CHECK(Simulation{.times = field(), .noise = 0.002, .outliers = 0.05}.wins_of(20) == seeds);
  CHECK(Simulation{.times = field(), .noise = 0.08, .drift = 0.2, .outliers = 0.05}.wins_of(20) >=
        0.95 * seeds);
}

TEST_CASE("A tie goes to the first in the order of preference", "[unsanitized]") {
  Simulation level{.times = {300, 200, 200, 200}, .noise = 0.08, .drift = 0.2, .outliers = 0.05};
  CHECK(level.wins_of(1) >= 0.95 * seeds);

  Simulation close{.times = {200.6, 200, 203}, .noise = 0.001};
  CHECK(close.wins_of(0) == seeds);
  const RaceResult result = close.run(1);
  CHECK(result.timings[1].tied);
  CHECK_FALSE(result.timings[2].tied);
  CHECK_THAT(result.timings[2].behind, WithinAbs(0.015, 0.002));
}

TEST_CASE("On a quiet device one percent is no tie") {
  CHECK(Simulation{.times = {202, 200}, .noise = 0.002}.wins_of(1) == seeds);
}

TEST_CASE("Times compare as the kernels do, however early one was dropped", "[unsanitized]") {
  Simulation device{.times = {200, 204, 200.5, 260, 202.4, 1800}, .noise = 0.002};
  device.heating = GENERATE(0.2, -0.2);
  for (int seed = 0; seed < 20; ++seed) {
    const std::vector<RaceTiming> timings = device.run(seed).timings;
    REQUIRE(timings[1].samples < timings[0].samples);
    for (std::size_t n = 1; n < timings.size(); ++n) {
      const double ratio = device.times[n] / device.times[0];
      CHECK_THAT(timings[n].time / timings[0].time, WithinRel(ratio, 0.01));
      CHECK_THAT(1 + timings[n].behind, WithinRel(ratio, 0.01));
    }
  }
}

TEST_CASE("A disturbance of the leader does not change the time of one that was dropped") {
  Simulation device{.times = {200, 1800}};
  const Stopwatch disturbed = [&](const std::vector<std::size_t>& order, int count) {
    const bool first_round = device.now == 0;
    std::vector<double> times = device.stopwatch()(order, count);
    if (first_round) times.front() *= 5;
    return times;
  };
  const RaceResult result = race(disturbed, 2, {.launches = 1, .noise = 0.002}, budget);
  CHECK_THAT(result.timings[1].time, WithinRel(1800.0, 0.01));
}

TEST_CASE("On a steady device the times are the true ones") {
  Simulation device{.times = field(), .noise = 0.002};
  const std::vector<RaceTiming> timings = device.run(1).timings;
  for (std::size_t n = 0; n < timings.size(); ++n)
    CHECK_THAT(timings[n].time, WithinRel(device.times[n], 0.01));
}

TEST_CASE("A candidate nine times slower costs two launches") {
  Simulation device{.times = {200, 1800, 201}, .noise = 0.01};
  device.run(1);
  CHECK(device.launches[1] == 2);
}

TEST_CASE("Calibration outlasts a cold start, and measures the noise") {
  Simulation device{.times = {10, 10}, .noise = 0.05, .cold = 1};
  const Calibration calibration = calibrate(device.stopwatch(), 0, budget);
  CHECK(calibration.launches >= 13);
  CHECK(calibration.launches <= 18);
  CHECK_THAT(calibration.noise, WithinAbs(0.05, 0.025));
  CHECK(Simulation{.times = {200, 204}, .noise = 0.002, .cold = 1}.wins_of(0) == seeds);
}

}  // namespace semtune::core
