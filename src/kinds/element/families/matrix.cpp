#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace matrix {

constexpr int least_lx = 4;
constexpr int most_lx = 16;
constexpr int most_small_lx = 12;

// The rows of each tile that the chip has in this precision, its usual one first.
std::vector<int> tiles_of(const ElementProblem& problem, const Target& target) {
  if (problem.precision == Precision::f32)
    return target.matrix_f32 ? std::vector{16} : std::vector<int>{};
  if (!target.matrix_f64) return {};
  return target.backend == Backend::hip ? std::vector{16, 4} : std::vector{8};
}

int shared_bytes(const ElementProblem& problem, int cubes) {
  const int values = cubes == 1 ? problem.plane_points() * (problem.line_points() | 1)
                                : 3 * slots(problem.op) * problem.element_points();
  return values * problem.real_bytes();
}

Schedule schedule(const ElementProblem& problem, const Target& target, const Strategy& strategy) {
  check_one_size(problem, strategy);
  const std::vector<int> tiles = tiles_of(problem, target);
  if (tiles.empty())
    fail(SEMTUNE_BAD_PIN, "the chip has no matrix cores for {}", name_of(problem.precision));
  if (problem.line_points() < least_lx || problem.line_points() > most_lx) {
    fail(SEMTUNE_BAD_PIN, "matrix serves lx from {} to {}", least_lx, most_lx);
  }
  if (strategy["tile"] != 0 && std::ranges::find(tiles, strategy["tile"]) == tiles.end()) {
    fail(SEMTUNE_BAD_PIN, "tile must be {}, or 0 for the first of those", fmt::join(tiles, " or "));
  }
  return with_reductions(problem.op, {.threads = strategy["waves"] * target.wave_size,
                                      .shared_bytes = shared_bytes(problem, strategy["cubes"])});
}

std::vector<Strategy> proposals(const ElementProblem& problem, const Target& target,
                                SearchScope scope) {
  // The usual number of waves gives each thread two to four points. Half and twice that follow.
  const unsigned wanted = problem.element_points() / (2 * target.wave_size);
  const int usual = std::clamp(static_cast<int>(std::bit_floor(wanted)), 1, 512 / target.wave_size);
  const bool amd = target.backend == Backend::hip;
  // The larger sizes are there for AMD's matrix cores, and take long to compile.
  if (!amd && !scope.exhaustive && problem.line_points() > most_small_lx) return {};
  std::vector<int> cube_counts{0, 1};
  if (amd && 2 * shared_bytes(problem, 0) > target.max_shared_bytes) cube_counts = {1, 0};
  if (!amd && !scope.exhaustive) cube_counts = {0};
  std::vector<Strategy> list;
  for (const int address : address_forms(target)) {
    for (const int cubes : cube_counts) {
      for (const int waves : {usual, std::max(1, usual / 2), 2 * usual}) {
        // tile=4 is refused, and so left out, on the chips that lack it.
        for (const int tile : {0, 4}) {
          list.push_back(make_strategy(
              "matrix",
              {{"waves", waves}, {"tile", tile}, {"cubes", cubes}, {"address", address}}));
        }
      }
    }
    if (!scope.exhaustive) break;
  }
  return with_cache_hints(list, 2, target);
}

}  // namespace matrix
}  // namespace

Family matrix_family() {
  return {.name = "matrix",
          .group = element_families,
          .file = "element/families/matrix.h",
          .knobs = {{.name = "waves", .default_value = 4, .least = 1, .most = 32},
                    {.name = "tile", .most = 16},
                    occupancy_knob(),
                    address_knob(),
                    {.name = "cubes"},
                    {.name = "evict"},
                    once_knob()},
          .knobs_left_off = {"pace", "packed", "wide"},
          .common_order = CommonOrder::never(),
          .schedule = on_own_problem(matrix::schedule),
          .proposals = on_own_problem(matrix::proposals)};
}

}  // namespace semtune::core
