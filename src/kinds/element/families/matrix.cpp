#include <algorithm>
#include <bit>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace matrix {

constexpr int least_lx = 4;
constexpr int most_lx = 16;

// The rows of each tile that the chip has in this precision, its usual one first.
std::vector<int> tiles_of(const ElementProblem& problem, const Target& target) {
  if (problem.precision == Precision::f32)
    return target.matrix_f32 ? std::vector{16} : std::vector<int>{};
  if (!target.matrix_f64) return {};
  return target.backend == Backend::hip ? std::vector{16, 4} : std::vector{8};
}

Schedule schedule(const ElementProblem& problem, const Target& target, const Strategy& strategy) {
  return with_layout(problem, kernel::MatrixLayout{problem.shape, strategy["cubes"]}.values,
                     {.threads = strategy["waves"] * target.wave_size});
}

Refusal refuse_problem(const ElementProblem& problem, const Target& target) {
  if (tiles_of(problem, target).empty())
    return "the chip has no matrix cores for " + name_of(problem.precision);
  if (problem.points_1d() < least_lx || problem.points_1d() > most_lx)
    return fmt::format("it serves lx from {} to {}", least_lx, most_lx);
  return refuse_two_sizes(problem, target);
}

Refusal refuse_strategy(const ElementProblem& problem, const Target& target,
                        const Strategy& strategy) {
  const std::vector<int> tiles = tiles_of(problem, target);
  if (strategy["tile"] == 0 || std::ranges::count(tiles, strategy["tile"]) > 0) return {};
  return fmt::format("tile must be {}, or 0 for the first of those", fmt::join(tiles, " or "));
}

// The aim `waves_percent` is of the number that gives each thread two to four points.
bool fit(const ElementProblem& problem, const Target& target, Seed& seed) {
  const unsigned wanted = problem.element_points() / (2 * target.wave_size);
  const int usual = std::clamp(static_cast<int>(std::bit_floor(wanted)), 1, 512 / target.wave_size);
  if (const auto percent = seed.take("waves_percent"))
    seed.strategy.knobs["waves"] = std::max(1, usual * *percent / 100);
  return true;
}

}  // namespace matrix
}  // namespace

Family matrix_family() {
  return {.name = "matrix",
          .file = "element/families/matrix.h",
          .knobs = {{.name = "waves", .default_value = 4, .least = 1, .most = 32},
                    {.name = "tile", .most = 16},
                    occupancy_knob(),
                    address_knob(),
                    {.name = "cubes"},
                    {.name = "evict"},
                    once_knob(),
                    contract_knob()},
          .common_order = CommonOrder::never(),
          .schedule = on_own_problem(matrix::schedule),
          .refuse_problem = on_own_problem(matrix::refuse_problem),
          .refuse_strategy = on_own_problem(matrix::refuse_strategy),
          .fit = on_own_problem(matrix::fit)};
}

}  // namespace semtune::core
