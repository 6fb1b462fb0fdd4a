// Timing on plain numbers, so that it can be tested with no device.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "support/deadline.hpp"

namespace semtune::core {

// Runs the candidates back to back, `launches` times each, and gives each one's microseconds per
// launch.
using Stopwatch =
    std::function<std::vector<double>(const std::vector<std::size_t>& candidates, int launches)>;

// Says how long each part of the timing may take, in microseconds.
struct Budget {
  double warm_up = 0;
  double sample = 0;               // long against the timer's resolution
  double race = 0;                 // on a quiet device; a noisy one gets up to ten times as much
  double most = unlimited;         // for the race, however noisy
  double noise_limit = unlimited;  // a fraction; more noise than this is measured again
};

// Says how long a sample should be, and how much samples vary.
struct Calibration {
  int launches = 1;  // in a sample
  double noise = 0;  // the relative spread of one kernel's samples
};

// Warms the device up with one candidate, and races that against itself.
Calibration calibrate(const Stopwatch& stopwatch, std::size_t candidate, const Budget& budget);

// Times one round, in an order that rotates with its number. Results are in the order given.
std::vector<double> time_round(const Stopwatch& stopwatch, std::vector<std::size_t> candidates,
                               int launches, std::size_t round);

// Gives each candidate's median over interleaved rounds.
std::vector<double> time_together(const Stopwatch& stopwatch,
                                  const std::vector<std::size_t>& candidates, int launches,
                                  std::size_t rounds);

}  // namespace semtune::core
