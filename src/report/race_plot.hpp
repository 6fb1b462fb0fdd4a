#pragma once

#include <string>
#include <vector>

#include "cache/entry.hpp"

namespace semtune::core {

// Draws one race as a column of a table. Its axis is linear, in percent behind the winner.
class RacePlot {
 public:
  RacePlot(const Timing& timing, const std::vector<CandidateResult>& candidates);

  [[nodiscard]] std::string axis() const;
  // It is empty for a candidate that was not timed.
  [[nodiscard]] std::string mark(const CandidateResult& candidate) const;

 private:
  [[nodiscard]] bool can_draw(const CandidateResult& candidate) const;
  [[nodiscard]] double percent_behind(double time_us) const {
    return 100 * (time_us / winner_us_ - 1);
  }
  [[nodiscard]] double x(double percent) const;

  double winner_us_;
  double noise_percent_;
  int least_ = 0;
  int most_ = 1;
  int step_ = 1;
};

}  // namespace semtune::core
