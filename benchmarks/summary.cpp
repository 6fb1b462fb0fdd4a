// summary PEERS.csv PLOT.svg BENCH.json... prints the table of docs/dev/performance.md, and draws
// its plot.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "cache/files.hpp"
#include "report/chart.hpp"
#include "support/file.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace {

using namespace semtune::core;
using Cells = std::map<int, double>;

struct Line {
  Cells ours, neko, nekrs;
};

std::string text_of(const std::string& file) { return open_to_read(file).read(1U << 24U); }

std::string mean_of(const Cells& cells) {
  double sum = 0;
  for (const auto& [lx, fraction] : cells) sum += std::log(fraction);
  return cells.empty() ? ""
                       : fmt::format("{:.3f}", std::exp(sum / static_cast<double>(cells.size())));
}

std::string worst_of(const Cells& cells) {
  if (cells.size() < 2) return "";
  const auto worst = std::ranges::min_element(cells, {}, &Cells::value_type::second);
  return fmt::format("{:.3f} (lx {})", worst->second, worst->first);
}

std::string least_lead(const Line& line) {
  Cells ratios;
  for (const auto& [lx, neko] : line.neko) {
    if (line.ours.contains(lx))
      ratios[lx] =
          line.ours.at(lx) / std::max(neko, line.nekrs.contains(lx) ? line.nekrs.at(lx) : 0);
  }
  return worst_of(ratios);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  std::vector<std::string> order;
  std::map<std::string, Line> lines;
  for (std::size_t n = 2; n < arguments.size(); ++n) {
    for (const Json& row : parse_json(text_of(arguments[n]))) {
      const int lx = row["lx"];
      const std::string name = fmt::format(
          "`{}` {}{}{}", row["operator"].get<std::string>(), row["precision"].get<std::string>(),
          row["reproducible"] == true ? ", reproducible" : "",
          lx == 16 && row["operator"] != "ax_helm" ? ", lx 16" : "");
      if (!lines.contains(name)) order.push_back(name);
      lines[name].ours[lx] = row["fraction"];
    }
  }
  for (const std::string& row : split(text_of(arguments.at(0)), '\n')) {
    const std::vector<std::string> cell = split(row, ',');
    const auto lx = parse_integer(cell.at(2));
    if (!lx) continue;
    Line& line = lines[fmt::format("`{}` {}", cell[0], cell[1])];
    line.neko[static_cast<int>(*lx)] = std::stod(cell.at(3));
    if (cell.size() > 4) line.nekrs[static_cast<int>(*lx)] = std::stod(cell[4]);
  }

  std::cout << "| Operator | Geometric mean | Worst | Neko | nekRS | Least ratio to the better "
               "peer |\n|---|---|---|---|---|---|\n";
  for (const std::string& name : order) {
    const Line& line = lines[name];
    std::cout << fmt::format("| {} | {} | {} | {} | {} | {} |\n", name, mean_of(line.ours),
                             worst_of(line.ours), mean_of(line.neko), mean_of(line.nekrs),
                             least_lead(line));
  }
  const Line& helm = lines["`ax_helm` f64"];
  write_whole(
      std::filesystem::absolute(arguments.at(1)),
      fraction_chart("ax_helm in f64: fraction of the streaming ceiling",
                     {{"semtune", helm.ours},
                      {"Neko (H100)", helm.neko},
                      {"semtune, reproducible=on", lines["`ax_helm` f64, reproducible"].ours},
                      {"nekRS (H100)", helm.nekrs}}));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
