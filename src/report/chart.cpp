#include "report/chart.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace semtune::core {
namespace {

constexpr int width = 720;
constexpr int left = 56;
constexpr int right = width - 24;
constexpr int top = 40;
constexpr int bottom = 250;
constexpr int legend_top = bottom + 52;
constexpr std::size_t letters_in_half_a_legend = 44;

// These are Okabe and Ito's colours, which suit colour-blind readers and both backgrounds.
constexpr std::array colours{"#0a84c8", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"};

// Once the colours run out, the marks and the dashes change. A line of one point has only its mark.
constexpr std::array marks{"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3.5-3.5h7v7h-7z",
                           "m0-5l4.5 8h-9z", "m0-5l5 5l-5 5l-5-5z"};
constexpr std::array dashes{"none", "5 3", "2 2", "8 2 2 2"};

constexpr std::string_view style =
    "<style>.chart{background:#fff;color:#222;font:13px sans-serif}.chart text{fill:currentColor}"
    "@media(prefers-color-scheme:dark){.chart{background:#15181d;color:#dde}}</style>";

// Maps a chart's values to positions.
struct Axes {
  int least_lx, most_lx;
  double floor, roof;

  [[nodiscard]] double x(int lx) const {
    return left + (right - left) * (lx - least_lx + 0.5) / (most_lx - least_lx + 1);
  }
  [[nodiscard]] double y(double fraction) const {
    return bottom - (bottom - top) * (std::clamp(fraction, floor, roof) - floor) / (roof - floor);
  }
};

Axes axes_for(const std::vector<Series>& series) {
  std::set<int> sizes;
  std::set<double> fractions{0.8, 1};
  for (const Series& one : series) {
    for (const auto& [lx, fraction] : one.fractions) {
      sizes.insert(std::clamp(lx, 0, 24));
      fractions.insert(std::clamp(fraction, 0.0, 2.0));
    }
  }
  return {*sizes.begin(), *sizes.rbegin(), std::floor(10 * *fractions.begin()) / 10,
          *fractions.rbegin() + 0.02};
}

std::string text_at(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

std::string grid(const Axes& axes) {
  std::string svg;
  for (auto tenths = std::lround(10 * axes.floor);
       tenths <= std::lround(std::floor(10 * axes.roof)); ++tenths) {
    const double fraction = static_cast<double>(tenths) / 10;
    svg += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="currentColor" opacity="{}"/>)", left,
                       axes.y(fraction), right, tenths == 10 ? 0.6 : 0.12);
    svg += text_at(left - 8, axes.y(fraction) + 4, "end", fmt::format("{:.1f}", fraction));
  }
  for (int lx = axes.least_lx; lx <= axes.most_lx; ++lx)
    svg += text_at(axes.x(lx), bottom + 18, "middle", std::to_string(lx));
  return svg + text_at(left - 8, bottom + 18, "end", "lx");
}

std::string line_of(const Series& series, const Axes& axes, int number, int legend_columns) {
  const int x = left + number % legend_columns * (right - left) / legend_columns;
  const int y = legend_top + 20 * (number / legend_columns);
  const std::size_t look = number / colours.size() % marks.size();
  std::string points;
  std::string dots = fmt::format(R"(<path d="M{} {}{}"/>)", x + 14, y - 4, marks.at(look));
  for (const auto& [lx, fraction] : series.fractions) {
    points += fmt::format("{:.1f},{:.1f} ", axes.x(lx), axes.y(fraction));
    dots += fmt::format(R"(<path d="M{:.1f} {:.1f}{}"><title>lx {}: {:.3f} ({})</title></path>)",
                        axes.x(lx), axes.y(fraction), marks.at(look), lx, fraction,
                        escaped(series.name));
  }
  return fmt::format(
             R"(<g fill="{0}"><g stroke="{0}" fill="none" stroke-width="2" stroke-dasharray="{1}"><polyline points="{2}"/><path d="M{3} {4}h28"/></g>{5}</g>)",
             colours.at(number % colours.size()), dashes.at(look), points, x, y - 4, dots) +
         text_at(x + 34, y, "start", series.name);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    safe += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return safe;
}

std::string fraction_chart(const std::string& title, const std::vector<Series>& series) {
  const Axes axes = axes_for(series);
  const auto is_long = [](const Series& one) { return one.name.size() > letters_in_half_a_legend; };
  const int legend_columns = std::ranges::any_of(series, is_long) ? 1 : 2;
  const auto height =
      legend_top + 20 * ((std::ssize(series) + legend_columns - 1) / legend_columns);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" viewBox="0 0 {0} {1}" width="{0}" height="{1}">{2})",
      width, height, style);
  svg += text_at(left, 22, "start", title) + grid(axes);
  for (int n = 0; n < std::ssize(series); ++n) svg += line_of(series[n], axes, n, legend_columns);
  return svg + "</svg>\n";
}

}  // namespace semtune::core
