#include <algorithm>

#include "kinds/element/families/families.hpp"
#include "model/residency.hpp"

namespace semtune::core {
namespace {
namespace pencil {

constexpr int most_cubes = 64;

int resident_slots(const Declaration& op, int cubes) {
  return cubes == 0 ? slots(op) : std::min(cubes / 2, slots(op));
}

// kernels/element/families/pencil_cubes.h has the same sizes.
Schedule block_schedule(const ElementProblem& problem, int eb, int cubes) {
  const Declaration& op = problem.op;
  const int lx = problem.line_points();
  const int banks = 128 / problem.real_bytes();
  const int s_run = banks == 16 && lx % 8 == 4 ? 4 : lx;
  const int s_plane = lx * lx + (banks - (lx * lx - s_run) % banks) % banks;
  const bool differentiates = (op.fields() > 0 && !op.values_only) || flux_slots(op) > 0;
  const std::int64_t resident = resident_slots(op, cubes);
  const std::int64_t r_cubes =
      problem.interpolation ? std::max(slots(op), problem.restricts() ? point_outputs(op) : 0)
                            : std::max<std::int64_t>(1, resident);
  const int r_planes = std::max(problem.lx(), differentiates ? lx : 0);
  const std::int64_t s_values = differentiates && resident > 0 ? resident * eb * lx * s_plane : 1;
  return with_reductions(op,
                         {.threads = eb * problem.plane_points(),
                          .shared_bytes = shared_bytes_for(
                              problem, r_cubes * eb * r_planes * padded_plane(problem) + s_values),
                          .launches = {{.elements = eb}}});
}

Schedule schedule(const ElementProblem& problem, const Target& target, const Strategy& strategy) {
  check_even_odd(problem, strategy);
  check_packed(problem, target, strategy);
  if (strategy["cubes"] > 1 && strategy["cubes"] % 2 == 1)
    fail(SEMTUNE_BAD_PIN, "cubes must be 1 or an even number");
  if (strategy["paired"] == 1 && problem.line_points() % 2 == 1)
    fail(SEMTUNE_BAD_PIN, "paired=1 needs an even number of points per direction");
  return block_schedule(problem, strategy["eb"], strategy["cubes"]);
}

// Describes a strategy in terms that carry over from one lx and chip to another. The integers are
// the knobs of those names, and the last three are on wherever they are possible.
struct Recipe {
  int threads = 128;  // to fill a block with
  int registers = 0;  // per thread; 0 sets no launch bound
  int ahead = 0;
  int prefetch = 0;
  int pace = 0;
  int handover = 0;
  bool relay = true;  // this and `wide` exist only on NVIDIA
  bool wide = true;
  bool evict = true;
  bool once = false;  // this and `paired` exist only on AMD
  bool paired = false;
  int layout = 0;  // a place in the list of cube_counts
  bool packed = true;
  bool offsets = true;
  bool even_odd = true;
};

int elements_in_block(const Recipe& recipe, const ElementProblem& problem, const Target& target,
                      int cubes) {
  int eb = std::max(1, recipe.threads / problem.plane_points());
  while (eb > 1 && block_schedule(problem, eb, cubes).shared_bytes > target.max_shared_bytes)
    eb /= 2;
  return eb;
}

// Lists the values of `cubes`, with the most promising first. Each cube that is given up costs
// barriers and registers, so on AMD that is the most cubes which leave enough waves to hide the
// memory's latency. NVIDIA's chips have the shared memory for all.
std::vector<int> cube_counts(const Recipe& recipe, const ElementProblem& problem,
                             const Target& target) {
  std::vector<int> counts{0};
  for (int resident = slots(problem.op) - 1; resident >= 0; --resident)
    counts.push_back(std::max(1, 2 * resident));
  if (target.backend != Backend::hip) return counts;
  constexpr int enough_waves = 6;
  constexpr int other_registers = 48;
  const auto useful_waves = [&](int cubes) {
    const int columns = 3 * slots(problem.op) - 2 * resident_slots(problem.op, cubes);
    const int registers = (columns + 1) * problem.line_points() * problem.real_bytes() / 4;
    const int eb = elements_in_block(recipe, problem, target, cubes);
    const Residency residency = residency_of(target, block_schedule(problem, eb, cubes),
                                             {.vector = registers + other_registers});
    return std::min(enough_waves, residency.waves);
  };
  std::ranges::stable_sort(counts, std::greater{}, useful_waves);
  return counts;
}

Strategy strategy_of(const Recipe& recipe, const ElementProblem& problem, const Target& target,
                     bool even_odd) {
  const std::vector<int> counts = cube_counts(recipe, problem, target);
  const int cubes = counts[recipe.layout % counts.size()];
  const int eb = elements_in_block(recipe, problem, target, cubes);
  const int occupancy =
      recipe.registers == 0
          ? 0
          : occupancy_for(target, block_schedule(problem, eb, cubes), recipe.registers);
  const bool nvidia = target.backend == Backend::cuda;
  return make_strategy("pencil", {{"eb", eb},
                                  {"evenodd", recipe.even_odd && even_odd ? 1 : 0},
                                  {"ahead", recipe.ahead},
                                  {"prefetch", recipe.prefetch},
                                  {"pace", recipe.pace},
                                  {"relay", recipe.relay && nvidia ? 1 : 0},
                                  {"handover", recipe.handover},
                                  {"wide", recipe.wide && nvidia ? 1 : 0},
                                  {"evict", recipe.evict ? 1 : 0},
                                  {"packed", recipe.packed && can_pack(problem, target) ? 1 : 0},
                                  {"cubes", cubes},
                                  {"once", recipe.once ? 1 : 0},
                                  {"paired", recipe.paired ? 1 : 0},
                                  {"occupancy", occupancy},
                                  {"address", recipe.offsets ? address_forms(target).front() : 0}});
}

std::vector<Recipe> nvidia_recipes(bool exhaustive) {
  // After the first three come those that do most for the problems which the three serve badly.
  std::vector<Recipe> list{{.registers = 128, .ahead = 2},
                           {.registers = 168, .ahead = 2},
                           {.registers = 255, .ahead = 2},
                           {.registers = 168, .ahead = 1, .pace = 2, .wide = false},
                           {.threads = 64, .registers = 128, .ahead = 4, .prefetch = 2},
                           {.registers = 128, .ahead = 2, .pace = 2},
                           {.threads = 64, .registers = 255, .ahead = 4},
                           {.registers = 128, .ahead = 2, .prefetch = 2},
                           {.registers = 168, .ahead = 2, .prefetch = 3, .wide = false},
                           {.registers = 168, .ahead = 2, .prefetch = 4},
                           {.registers = 168, .ahead = 4, .prefetch = 4},
                           {.registers = 168, .ahead = 2, .pace = 1},
                           {.registers = 128, .ahead = 4},
                           {.registers = 255, .ahead = 4, .prefetch = 2},
                           {.registers = 128, .ahead = 4, .prefetch = 2},
                           {.threads = 64, .registers = 168, .ahead = 4, .prefetch = 1},
                           {.threads = 64, .registers = 255, .ahead = 4, .prefetch = 1},
                           {.registers = 128},
                           {.registers = 168, .ahead = 2, .pace = 2},
                           {.registers = 168, .ahead = 2, .relay = false, .wide = false},
                           {.registers = 255, .ahead = 4},
                           {.threads = 256, .registers = 96, .ahead = 2}};
  if (!exhaustive) return list;
  for (const int registers : {128, 168, 255}) {
    for (const int layout : {1, 2, 3})
      list.push_back({.registers = registers, .ahead = 2, .layout = layout});
    for (const int ahead : {1, 2}) {
      for (const int pace : {1, 2})
        list.push_back({.registers = registers, .ahead = ahead, .pace = pace});
      if (registers > 128)
        list.push_back({.registers = registers, .ahead = ahead, .pace = 2, .wide = false});
    }
  }
  for (const int threads : {128, 256, 64}) {
    for (const int registers : {128, 168, 255}) {
      for (const int ahead : {2, 0, 4}) {
        for (const int prefetch : {0, 1, 2, 4}) {
          list.push_back(
              {.threads = threads, .registers = registers, .ahead = ahead, .prefetch = prefetch});
        }
      }
    }
  }
  return list;
}

// With hardly any coefficients to wait for, more resident blocks do more than loading ahead does.
std::vector<Recipe> nvidia_recipes_for_few_coefficients() {
  std::vector<Recipe> list;
  for (const bool relay : {true, false}) {
    for (const int threads : {128, 64, 256, 320}) {
      for (const int registers : {96, 64, 128, 168, 255}) {
        if (!relay && (registers > 128 || threads != 128)) continue;
        list.push_back({.threads = threads,
                        .registers = registers,
                        .ahead = max_lx,
                        .relay = relay,
                        .evict = relay});
      }
    }
  }
  return list;
}

// AMD chips have no prefetch instruction, so they can only load ahead into registers. The shapes
// that do so are the strongest by estimate, and the ways to access memory are raced on them.
std::vector<Recipe> amd_recipes(bool exhaustive) {
  std::vector<Recipe> list;
  const auto in_both_block_sizes = [&](Recipe recipe) {
    for (const int threads : {256, 64}) {
      recipe.threads = threads;
      list.push_back(recipe);
    }
  };
  for (const Recipe& recipe :
       std::vector<Recipe>{{.ahead = 2, .evict = false},
                           {.ahead = 4},
                           {.registers = 256, .evict = false},
                           {.ahead = 2, .evict = false, .layout = 1},
                           {.ahead = 4, .once = true},
                           {.ahead = 4, .paired = true},
                           {.ahead = 4, .evict = false},
                           {.ahead = 2},
                           {.ahead = 2, .evict = false, .packed = false},
                           {.ahead = 2, .once = true, .paired = true},
                           {.ahead = 2, .evict = false, .offsets = false},
                           {.ahead = 2, .evict = false, .even_odd = false},
                           {.registers = 256, .ahead = 1, .evict = false, .layout = 2},
                           {.registers = 128, .ahead = 1, .evict = false},
                           {.ahead = 4, .evict = false, .once = true},
                           {.evict = false}}) {
    in_both_block_sizes(recipe);
  }
  if (!exhaustive) return list;
  for (const int layout : {0, 1}) {
    for (const int registers : {0, 128, 256}) {
      for (const int ahead : {0, 2, 4}) {
        for (const int threads : {256, 128, 64}) {
          Recipe recipe{.threads = threads,
                        .registers = registers,
                        .ahead = ahead,
                        .evict = false,
                        .layout = layout};
          list.push_back(recipe);
          if (registers != 0) continue;
          for (const auto mechanism : {&Recipe::evict, &Recipe::once, &Recipe::paired,
                                       &Recipe::packed, &Recipe::offsets, &Recipe::even_odd}) {
            list.push_back(recipe);
            list.back().*mechanism = !(recipe.*mechanism);
          }
        }
      }
    }
  }
  return list;
}

std::vector<Strategy> proposals(const ElementProblem& problem, const Target& target,
                                SearchScope scope) {
  const auto recipes = target.backend == Backend::hip ? amd_recipes : nvidia_recipes;
  const bool even_odd = problem.line_points() > 3 && may_propose_even_odd(problem, scope);
  std::vector<Recipe> chosen = recipes(scope.exhaustive);
  const auto coefficients =
      std::ranges::count(problem.op.inputs, InputKind::per_point, &DeclaredInput::kind);
  if (target.backend == Backend::cuda && coefficients <= 1) {
    const std::vector<Recipe> light = nvidia_recipes_for_few_coefficients();
    // With none at all, the other recipes would only repeat these.
    if (coefficients == 0 && !scope.exhaustive) chosen.clear();
    chosen.insert(chosen.begin(), light.begin(), light.end());
  }
  // Where only one block is resident, no other hides its wait for the first coefficients. That
  // shows only on a mesh larger than a race's, so this goes ahead of the recipe that it would tie
  // with.
  if (target.backend == Backend::cuda && coefficients > 1 &&
      2 * block_schedule(problem, 1, 0).shared_bytes > target.max_shared_bytes) {
    chosen.insert(std::ranges::find(chosen, 2, &Recipe::pace),
                  {.registers = 168, .ahead = 1, .pace = 2, .handover = 1, .wide = false});
  }
  std::vector<Strategy> list;
  list.reserve(chosen.size());
  for (const Recipe& recipe : chosen)
    list.push_back(strategy_of(recipe, problem, target, even_odd));
  return list;
}

}  // namespace pencil
}  // namespace

Family pencil_family() {
  return {.name = "pencil",
          .group = element_families,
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
                    only_on_nvidia({.name = "handover", .most = max_lx})},
          .common_order = unless_even_odd(),
          .schedule = on_own_problem(pencil::schedule),
          .proposals = on_own_problem(pencil::proposals)};
}

}  // namespace semtune::core
