#include "report/search_plot.hpp"

#include <cmath>

#include "report/chart.hpp"
#include "support/deadline.hpp"

namespace semtune::core {
namespace {

constexpr int search_left = 50;
constexpr int search_right = 550;
constexpr int search_top = 50;
constexpr int search_bottom = 230;
// The axis spans this many doublings of the best time, and slower kernels lie at its top.
constexpr int doublings = 4;

bool has_time(const CandidateResult& candidate) {
  return candidate.samples > 0 && candidate.time_us > 0 && candidate.outcome <= Outcome::slower;
}

std::map<std::string, std::string> settings_in(const std::string& strategy) {
  std::map<std::string, std::string> settings;
  for (const std::string& item : split(strategy, ',')) {
    if (const std::size_t equals = item.find('='); equals != std::string::npos)
      settings[item.substr(0, equals)] = item.substr(equals + 1);
  }
  settings["(family)"] = strategy.substr(0, strategy.find(','));
  return settings;
}

// This is the R squared of an analysis of variance, adjusted for the number of groups.
double share_explained(const std::map<std::string, std::vector<double>>& groups) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  double within = 0;
  for (const auto& [value, times] : groups) {
    double own_sum = 0;
    double own_squares = 0;
    for (const double time : times) {
      own_sum += time;
      own_squares += time * time;
    }
    within += own_squares - own_sum * own_sum / static_cast<double>(times.size());
    count += static_cast<double>(times.size());
    sum += own_sum;
    squares += own_squares;
  }
  const double total = squares - sum * sum / count;
  const double freedom = count - static_cast<double>(groups.size());
  return total > 1e-9 && freedom > 0
             ? std::clamp(1 - within / freedom / (total / (count - 1)), 0.0, 1.0)
             : 0;
}

std::string label_at(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

std::string course_of_search(const Entry& entry, double winner_us) {
  const auto count = static_cast<double>(entry.candidates.size());
  const auto y = [](double ratio) {
    return search_bottom -
           (search_bottom - search_top) * std::clamp(std::log2(ratio) / doublings, 0.0, 1.0);
  };
  std::string svg =
      label_at(search_left, 16, "start", "Each time over the winner's, and the best so far");
  for (int ratio = 1; ratio <= 1 << doublings; ratio *= 2) {
    svg += fmt::format(R"(<path class="rule" d="M{} {:.0f}H{}"/>)", search_left, y(ratio),
                       search_right) +
           label_at(search_left - 6, y(ratio) + 4, "end", std::to_string(ratio));
  }
  std::string dots;
  std::string crosses;
  std::string line;
  double best = unlimited;
  double x = search_left;
  for (const CandidateResult& candidate : entry.candidates) {
    x += (search_right - search_left) / (count + 1);
    if (candidate.outcome == Outcome::wrong || candidate.outcome == Outcome::failed)
      crosses += fmt::format("M{:.1f} 30v8", x);
    if (!has_time(candidate)) continue;
    const double height = y(candidate.time_us / winner_us);
    dots += fmt::format("M{:.1f} {:.1f}h0", x, height);
    if (candidate.time_us < best)
      line +=
          fmt::format(fmt::runtime(line.empty() ? "M{:.1f} {:.1f}" : "H{:.1f}V{:.1f}"), x, height);
    best = std::min(best, candidate.time_us);
  }
  return svg +
         fmt::format(
             R"(<path class="dots" d="{}"/><path class="out" d="{}"/><path class="best" d="{}H{}"/>)",
             dots, crosses, line.empty() ? "M0 0" : line, search_right) +
         label_at(search_left - 6, 38, "end", "out") +
         label_at(search_right, search_bottom + 18, "end",
                  fmt::format("{} evaluations in {:.1f} s", entry.candidates.size(),
                              entry.search ? entry.search->seconds : 0));
}

std::string bars_of_knobs(const Entry& entry) {
  constexpr int start = 740;
  constexpr std::size_t most_bars = 11;
  std::multimap<double, std::string, std::greater<>> ranked;
  for (const auto& [knob, weight] : weights_of_knobs(entry)) ranked.emplace(weight, knob);
  std::string svg =
      label_at(search_right + 60, 16, "start", "What each knob alone explains of the times");
  std::size_t row = 0;
  for (const auto& [weight, knob] : ranked) {
    if (row == most_bars) break;
    const auto top = static_cast<double>(32 + 19 * row++);
    svg +=
        label_at(start - 6, top + 11, "end", knob.substr(0, 24)) +
        fmt::format(R"(<rect x="{}" y="{:.0f}" width="{:.1f}" height="13"/>)", start, top,
                    200 * weight) +
        label_at(start + 200 * weight + 6, top + 11, "start", fmt::format("{:.0f}%", 100 * weight));
  }
  return svg;
}

}  // namespace

std::map<std::string, double> weights_of_knobs(const Entry& entry) {
  std::vector<std::pair<std::map<std::string, std::string>, double>> timed;
  std::map<std::string, double> weights;
  for (const CandidateResult& candidate : entry.candidates) {
    if (!has_time(candidate)) continue;
    timed.emplace_back(settings_in(candidate.strategy), std::log(candidate.time_us));
    for (const auto& [knob, value] : timed.back().first) {
      if (weights.size() < 64) weights[knob] = 0;
    }
  }
  for (auto weight = weights.begin(); weight != weights.end();) {
    // A knob that a strategy does not name is at its default, which is a value like any other.
    std::map<std::string, std::vector<double>> groups;
    for (auto& [settings, time] : timed) groups[settings[weight->first]].push_back(time);
    weight->second = share_explained(groups);
    weight = groups.size() > 1 ? std::next(weight) : weights.erase(weight);
  }
  return weights;
}

std::string search_plots(const Entry& entry) {
  if (!entry.search || !entry.timing || entry.timing->time_us <= 0) return {};
  return fmt::format(
      R"(<svg class="search" role="img" viewBox="0 0 990 256" width="990" height="256">{}{}</svg>)",
      course_of_search(entry, entry.timing->time_us), bars_of_knobs(entry));
}

}  // namespace semtune::core
