#include "report/race_plot.hpp"

#include <algorithm>
#include <cmath>

namespace semtune::core {
namespace {

constexpr int plot_width = 280;
constexpr int plot_margin = 22;
// One candidate that is far behind must not squeeze all the others together.
constexpr double least_percent = -50;
constexpr double most_percent = 100;

}  // namespace

RacePlot::RacePlot(const Timing& timing, const std::vector<CandidateResult>& candidates)
    : winner_us_(timing.time_us), noise_percent_(100 * timing.noise) {
  double least = -noise_percent_;
  double most = std::max(1.0, noise_percent_);
  for (const CandidateResult& candidate : candidates) {
    if (!can_draw(candidate)) continue;
    least = std::min(least, percent_behind(candidate.time_us * (1 - candidate.spread)));
    most = std::max(most, percent_behind(candidate.time_us * (1 + candidate.spread)));
  }
  least_ = static_cast<int>(std::floor(std::clamp(least, least_percent, 0.0)));
  most_ = static_cast<int>(std::ceil(std::min(most, most_percent)));
  for (const int step : {1, 2, 5, 10, 25, 50}) {
    step_ = step;
    if (most_ - least_ <= 5 * step) break;
  }
}

bool RacePlot::can_draw(const CandidateResult& candidate) const {
  return candidate.samples > 0 && candidate.time_us > 0 && winner_us_ > 0;
}

double RacePlot::x(double percent) const {
  const double share = std::clamp((percent - least_) / (most_ - least_), 0.0, 1.0);
  return plot_margin + (plot_width - 2 * plot_margin) * share;
}

std::string RacePlot::axis() const {
  std::string ticks;
  for (int percent = least_ / step_ * step_; percent <= most_; percent += step_) {
    ticks += fmt::format(
        R"(<path d="M{0:.1f} 15v5"/><text x="{0:.1f}" y="12" stroke="none">{1}%</text>)",
        x(percent), percent);
  }
  return fmt::format(
      R"(<svg class="axis" width="{}" height="20">{}<path d="M{:.1f} 19.5H{:.1f}"/></svg>)",
      plot_width, ticks, x(least_), x(most_));
}

std::string RacePlot::mark(const CandidateResult& candidate) const {
  if (!can_draw(candidate)) return {};
  const auto at = [&](double factor) { return x(percent_behind(factor * candidate.time_us)); };
  const std::string time =
      percent_behind(candidate.time_us) > most_
          ? fmt::format(R"(<path d="M{} 4l8 4l-8 4z"/>)", plot_width - plot_margin + 4)
          : fmt::format(R"(<path d="M{:.1f} 8H{:.1f}"/><circle cx="{:.1f}" cy="8" r="2.5"/>)",
                        at(1 - candidate.spread), at(1 + candidate.spread), at(1));
  return fmt::format(
      R"(<svg class="race" width="{0}" height="16"><path class="noise" d="M{1:.1f} 0H{2:.1f}V16H{1:.1f}z"/>{3}</svg>)",
      plot_width, x(-noise_percent_), x(noise_percent_), time);
}

}  // namespace semtune::core
