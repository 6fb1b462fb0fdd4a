#include "cli/bench.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>

#include "cli/commands.hpp"
#include "support/quantities.hpp"

namespace semtune::cli {
namespace {

using namespace core;

std::int64_t parse_points(const std::string& text) {
  constexpr std::int64_t most = std::int64_t{1} << 40U;
  const std::int64_t points = parse_whole_number(text).value_or(0);
  if (points < 1 || points > most) {
    fail(SEMTUNE_BAD_ARGUMENT, "--points is '{}', but must be a whole number from 1 to {}", text,
         most);
  }
  return points;
}

std::vector<int> parse_counts(const std::string& text) {
  if (text.empty()) return {TestSize{}.listed_vectors};
  std::vector<int> counts;
  for (const std::string& item : split(text, ',')) {
    const std::int64_t count = parse_integer(item).value_or(-1);
    if (count < 0 || count > max_listed_vectors) {
      fail(SEMTUNE_BAD_ARGUMENT, "--count has '{}', but takes whole numbers from 0 to {}", item,
           max_listed_vectors);
    }
    counts.push_back(static_cast<int>(count));
  }
  if (counts.empty()) fail(SEMTUNE_BAD_ARGUMENT, "--count lists nothing");
  return counts;
}

void print_means(const Rows& rows) {
  std::map<std::string, std::vector<double>> groups;
  for (const Json& row : rows) {
    const std::string name = fmt::format("{} {}", row["operator"].get<std::string>(),
                                         row["precision"].get<std::string>());
    if (row["ceiling_us"] > 0) groups[name].push_back(std::log(row["fraction"].get<double>()));
  }
  for (const auto& [name, logs] : groups) {
    if (logs.size() < 2) continue;
    const double mean = std::reduce(logs.begin(), logs.end()) / static_cast<double>(logs.size());
    std::cout << fmt::format("{}: geometric mean {:.3f} of the ceiling, worst {:.3f}\n", name,
                             std::exp(mean), std::exp(std::ranges::min(logs)));
  }
}

}  // namespace

std::optional<std::int64_t> points_to_time(const Flags& flags) {
  return flags.points.empty() ? std::nullopt : std::optional(parse_points(flags.points));
}

std::int64_t elements_to_time(const Request& request, const Target& target,
                              std::optional<std::int64_t> points) {
  if (!points && request.settings.elements)
    return parse_points(std::to_string(*request.settings.elements));
  return request.problem.workload.elements_in(points.value_or(target.is_gpu() ? 1 << 24 : 1 << 22));
}

Json bench_row(const Request& request, const DeviceInfo& device, const Benchmark& result) {
  return row_for(request.problem,
                 {{"backend", name_of(device.target.backend)},
                  {"device", device.model},
                  {"reproducible", request.restriction.reproducible},
                  {"elements", result.elements},
                  {"strategy", result.entry.strategy},
                  {"time_us", result.time_us},
                  {"bytes", result.bytes},
                  {"gb_per_s", 1e-3 * static_cast<double>(result.bytes) / result.time_us},
                  {"ceiling_us", result.ceiling_us},
                  {"fraction", result.ceiling_us / result.time_us}});
}

int run_bench(const Flags& flags) {
  const auto points = points_to_time(flags);
  const std::vector<int> counts = parse_counts(flags.count);
  Rows rows;
  const int status = for_each_task(tasks_of(flags), [&](const Task& task, Progress& progress) {
    const Request request(task.lx, task.settings);
    Context context = context_for(task, progress);
    const std::int64_t elements = elements_to_time(request, context.target(), points);
    for (const int count : request.problem.signature.list ? counts : std::vector{0}) {
      const Benchmark result =
          bench(request, context, {.elements = elements, .listed_vectors = count});
      rows.push_back(bench_row(request, context.device_info(), result));
      if (request.problem.signature.list) rows.back()["count"] = count;
      if (request.problem.is_raw)
        rows.back().update({{"elements", nullptr}, {"ceiling_us", nullptr}, {"fraction", nullptr}});
      progress.finish(result.ceiling_us > 0
                          ? fmt::format("{:.3f} of the ceiling", result.ceiling_us / result.time_us)
                          : fmt::format("{:.4g} us", result.time_us));
    }
  });
  print_rows(rows,
             {"operator", "precision", "lx", "lxd", "dim", "assemble", "count", "elements",
              "time_us", "gb_per_s", "ceiling_us", "fraction", "strategy"},
             flags.json);
  if (!flags.json) print_means(rows);
  return status;
}

}  // namespace semtune::cli
