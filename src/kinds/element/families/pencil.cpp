#include <algorithm>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace pencil {

constexpr int most_cubes = 64;

kernel::PencilLayout layout_of(const ElementProblem& problem, const Strategy& strategy) {
  return {problem.shape, strategy["eb"], strategy["cubes"], strategy["stage"] == 1};
}

Schedule schedule(const ElementProblem& problem, const Target& /*target*/,
                  const Strategy& strategy) {
  return with_columns(problem, strategy, layout_of(problem, strategy).values);
}

Refusal refuse_strategy(const ElementProblem& problem, const Target& target,
                        const Strategy& strategy) {
  if (strategy["cubes"] > 1 && strategy["cubes"] % 2 == 1)
    return "cubes must be 1 or an even number";
  if (strategy["paired"] == 1 && problem.points_1d() % 2 == 1)
    return "paired=1 needs an even number of points per direction";
  if (strategy["stage"] == 1 && strategy["paired"] + strategy["ahead"] > 0)
    return "stage=1 needs ahead=0 and paired=0";
  return refuse_arithmetic(problem, target, strategy);
}

// The aim `layout` is a place among the values of `cubes`, with the most promising first. Each cube
// that is given up costs barriers and registers, so on AMD that is the most cubes which leave
// enough waves to hide the memory's latency. NVIDIA's chips have the shared memory for all.
bool fit(const ElementProblem& problem, const Target& target, Seed& seed) {
  const std::optional<int> place = seed.take("layout");
  if (!place) return fill_block(problem, target, seed);
  std::vector<Seed> layouts;
  for (int resident = problem.shape.slots; resident >= 0; --resident) {
    layouts.push_back(seed);
    layouts.back().strategy.knobs["cubes"] =
        resident == problem.shape.slots ? 0 : std::max(1, 2 * resident);
    fill_block(problem, target, layouts.back());
  }
  constexpr int enough_waves = 6;
  constexpr int other_registers = 48;
  const auto useful_waves = [&](const Seed& one) {
    const int columns =
        3 * problem.shape.slots - 2 * layout_of(problem, one.strategy).resident_slots;
    const int registers = (columns + 1) * problem.points_1d() * problem.real_bytes() / 4;
    const Schedule block = schedule(problem, target, one.strategy);
    return std::min(enough_waves, residency_of(target, block, {registers + other_registers}).waves);
  };
  if (target.backend == Backend::hip)
    std::ranges::stable_sort(layouts, std::greater{}, useful_waves);
  seed = layouts[*place % layouts.size()];
  return true;
}

}  // namespace pencil
}  // namespace

Family pencil_family() {
  return {.name = "pencil",
          .file = "element/families/pencil.h",
          .share = 8,
          .knobs = {eb_knob(),
                    {.name = "evenodd"},
                    {.name = "ahead", .most = max_lx},
                    only_on_nvidia({.name = "prefetch", .most = max_lx}),
                    only_on_nvidia({.name = "pace", .most = max_lx}),
                    only_on_nvidia({.name = "relay"}),
                    only_on_nvidia({.name = "wide"}),
                    {.name = "evict"},
                    {.name = "packed"},
                    occupancy_knob(),
                    address_knob(),
                    {.name = "cubes", .most = pencil::most_cubes},
                    once_knob(),
                    only_on_amd({.name = "paired"}),
                    only_on_nvidia({.name = "handover", .most = max_lx}),
                    contract_knob(),
                    pairs_knob(),
                    {.name = "stage"}},
          .common_order = unless_even_odd(),
          .schedule = on_own_problem(pencil::schedule),
          .refuse_problem = on_own_problem(refuse_many_slots),
          .refuse_strategy = on_own_problem(pencil::refuse_strategy),
          .fit = on_own_problem(pencil::fit)};
}

}  // namespace semtune::core
