#pragma once

#include <cstddef>
#include <vector>

#include "measure/stopwatch.hpp"

namespace semtune::core {

// A smaller difference is a tie, however well it is measured.
constexpr double tie_margin = 0.005;

// Says how one candidate did in a race.
struct RaceTiming {
  double time = 0;    // in microseconds: the leader's median, times their ratio in common rounds
  double spread = 0;  // of its samples, as a fraction
  double behind = 0;  // the fastest, as a fraction
  int samples = 0;
  bool tied = false;  // it cannot be told from the fastest
};

// Says how a race ended.
struct RaceResult {
  std::size_t winner = 0;  // the first of those that are tied
  std::vector<RaceTiming> timings;
  bool short_of_time = false;  // Budget::most allowed too few rounds to rely on
};

// Finds the fastest of candidates 0 to count - 1. Rounds interleave them and only samples of one
// round are compared, so drift cancels. A candidate is dropped once it is clearly behind, and
// those that remain are timed afresh, so that early luck does not count.
RaceResult race(const Stopwatch& stopwatch, std::size_t count, const Calibration& calibration,
                const Budget& budget);

}  // namespace semtune::core
