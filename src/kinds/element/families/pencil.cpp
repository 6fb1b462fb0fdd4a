#include <algorithm>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace pencil {

Schedule block_schedule(const ElementProblem& problem, int eb) {
  const Declaration& op = problem.op;
  const int lx = problem.line_points();
  const int banks = 128 / problem.real_bytes();
  const int s_run = banks == 16 && lx % 8 == 4 ? 4 : lx;
  const int s_plane = lx * lx + (banks - (lx * lx - s_run) % banks) % banks;
  const bool differentiates = (op.fields() > 0 && !op.values_only) || flux_slots(op) > 0;
  const std::int64_t r_cubes = std::max(slots(op), problem.restricts() ? point_outputs(op) : 0);
  const int r_planes = std::max(problem.lx(), differentiates ? lx : 0);
  const std::int64_t s_values = differentiates ? std::int64_t{slots(op)} * eb * lx * s_plane : 1;
  return with_reductions(op,
                         {.threads = eb * problem.plane_points(),
                          .shared_bytes = shared_bytes_for(
                              problem, r_cubes * eb * r_planes * padded_plane(problem) + s_values),
                          .launches = {{.elements = eb}}});
}

Schedule schedule(const ElementProblem& problem, const Target& target, const Strategy& strategy) {
  check_even_odd(problem, strategy);
  check_packed(problem, target, strategy);
  return block_schedule(problem, strategy["eb"]);
}

// Describes a strategy in terms that carry over from one lx and chip to another. The integers are
// the knobs of those names, and the last three are on wherever they are possible.
struct Recipe {
  int threads = 128;  // to fill a block with
  int registers = 0;  // per thread; 0 sets no launch bound
  int ahead = 0;
  int prefetch = 0;
  int pace = 0;
  bool relay = true;  // this and `wide` exist only on NVIDIA
  bool wide = true;
  bool evict = true;
  bool packed = true;
  bool offsets = true;
  bool even_odd = true;
};

Strategy strategy_of(const Recipe& recipe, const ElementProblem& problem, const Target& target,
                     bool even_odd) {
  int eb = std::max(1, recipe.threads / problem.plane_points());
  while (eb > 1 && block_schedule(problem, eb).shared_bytes > target.max_shared_bytes) eb /= 2;
  const int occupancy = recipe.registers == 0
                            ? 0
                            : occupancy_for(target, block_schedule(problem, eb), recipe.registers);
  const bool nvidia = target.backend == Backend::cuda;
  return make_strategy("pencil", {{"eb", eb},
                                  {"evenodd", recipe.even_odd && even_odd ? 1 : 0},
                                  {"ahead", recipe.ahead},
                                  {"prefetch", recipe.prefetch},
                                  {"pace", recipe.pace},
                                  {"relay", recipe.relay && nvidia ? 1 : 0},
                                  {"wide", recipe.wide && nvidia ? 1 : 0},
                                  {"evict", recipe.evict ? 1 : 0},
                                  {"packed", recipe.packed && can_pack(problem, target) ? 1 : 0},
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

// AMD chips have no prefetch instruction, so they can only load ahead into registers.
std::vector<Recipe> amd_recipes(bool exhaustive) {
  std::vector<Recipe> list{{.threads = 256, .evict = false},
                           {.threads = 64, .evict = false},
                           {.threads = 256, .ahead = 2, .evict = false},
                           {.threads = 64, .ahead = 2, .evict = false},
                           {.threads = 256, .evict = false, .packed = false},
                           {.threads = 256, .evict = false, .offsets = false},
                           {.threads = 256, .evict = false, .even_odd = false},
                           {.threads = 256}};
  for (const bool evict : {false, true}) {
    for (const int registers : {0, 128, 256}) {
      for (const int ahead : {0, 2, 4}) {
        for (const int threads : {256, 128, 64}) {
          list.push_back(
              {.threads = threads, .registers = registers, .ahead = ahead, .evict = evict});
        }
      }
    }
    if (!exhaustive) return list;
  }
  for (const auto mechanism : {&Recipe::packed, &Recipe::offsets, &Recipe::even_odd}) {
    for (Recipe recipe : std::vector(list)) {
      recipe.*mechanism = false;
      list.push_back(recipe);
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
                    {.name = "prefetch", .most = max_lx},
                    {.name = "pace", .most = max_lx},
                    {.name = "relay"},
                    {.name = "wide"},
                    {.name = "evict"},
                    {.name = "packed"},
                    occupancy_knob(),
                    address_knob()},
          .common_order = unless_even_odd(),
          .schedule = on_own_problem(pencil::schedule),
          .proposals = on_own_problem(pencil::proposals)};
}

}  // namespace semtune::core
