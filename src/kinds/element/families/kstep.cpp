#include <algorithm>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace kstep {

bool element_fits_wave(const ElementProblem& problem, const Target& target) {
  return target.wave_size % problem.plane_points() == 0;
}

Schedule block_schedule(const ElementProblem& problem, int eb, int pad) {
  const int planes = std::max(1, problem.op.fields() + 2 * flux_slots(problem.op));
  const int plane = problem.line_points() * (problem.line_points() + pad);
  const int slab_planes = std::clamp(1024 / padded_plane(problem), 1, problem.lx());
  const int slab = problem.interpolation ? slab_planes * padded_plane(problem) : 0;
  return with_reductions(problem.op,
                         {.threads = eb * problem.plane_points(),
                          .shared_bytes = shared_bytes_for(
                              problem, plane + std::int64_t{eb} * (planes * plane + slab)),
                          .launches = {{.elements = eb}}});
}

Schedule schedule(const ElementProblem& problem, const Target& target, const Strategy& strategy) {
  if (strategy["barrier"] == 1 && !element_fits_wave(problem, target)) {
    fail(SEMTUNE_BAD_PIN, "barrier=wave needs lx squared ({}) to divide the wave size ({})",
         problem.plane_points(), target.wave_size);
  }
  check_packed(problem, target, strategy);
  return block_schedule(problem, strategy["eb"], strategy["pad"]);
}

// Describes a strategy in terms that carry over from one lx and chip to another. Each mechanism is
// on wherever it is possible.
struct Recipe {
  int waves = 4;  // to fill a block with; 0 for one element
  bool pad = true;
  bool wave_barrier = true;
  bool packed = true;
  bool offsets = true;
  int registers = 0;  // per thread; 0 sets no launch bound
};

Strategy strategy_of(const Recipe& recipe, const ElementProblem& problem, const Target& target) {
  const int eb = std::max(1, recipe.waves * target.wave_size / problem.plane_points());
  const int pad = recipe.pad && problem.line_points() % 2 == 0 ? 1 : 0;
  const int occupancy =
      recipe.registers == 0
          ? 0
          : occupancy_for(target, block_schedule(problem, eb, pad), recipe.registers);
  return make_strategy(
      "kstep", {{"eb", eb},
                {"pad", pad},
                {"barrier", recipe.wave_barrier && element_fits_wave(problem, target) ? 1 : 0},
                {"packed", recipe.packed && can_pack(problem, target) ? 1 : 0},
                {"address", recipe.offsets ? address_forms(target).front() : 0},
                {"occupancy", occupancy}});
}

std::vector<Recipe> recipes(bool exhaustive) {
  // First every mechanism is on, in each block size, and then each in turn is the other way.
  std::vector<Recipe> list{{},
                           {.waves = 0},
                           {.waves = 8},
                           {.registers = 128},
                           {.pad = false},
                           {.wave_barrier = false},
                           {.packed = false},
                           {.offsets = false}};
  if (!exhaustive) return list;
  for (const int waves : {0, 4, 8}) {
    for (const bool offsets : {true, false}) {
      for (const int registers : {0, 168, 128}) {
        for (unsigned on = 0; on < 8; ++on) {
          list.push_back({.waves = waves,
                          .pad = (on & 1U) != 0,
                          .wave_barrier = (on & 2U) != 0,
                          .packed = (on & 4U) != 0,
                          .offsets = offsets,
                          .registers = registers});
        }
      }
    }
  }
  return list;
}

std::vector<Strategy> proposals(const ElementProblem& problem, const Target& target,
                                SearchScope scope) {
  std::vector<Strategy> list;
  for (const Recipe& recipe : recipes(scope.exhaustive))
    list.push_back(strategy_of(recipe, problem, target));
  list = with_cache_hints(list, 3, target);
  list.insert(list.begin(), make_strategy("kstep"));
  return list;
}

}  // namespace kstep
}  // namespace

Family kstep_family() {
  return {.name = "kstep",
          .group = element_families,
          .file = "element/families/kstep.h",
          .share = 2,
          .knobs = {eb_knob(),
                    {.name = "pad"},
                    {.name = "barrier", .keywords = {"block", "wave"}},
                    {.name = "packed"},
                    occupancy_knob(),
                    address_knob(),
                    {.name = "evict"},
                    once_knob()},
          .knobs_left_off = {"pace", "wide"},
          .common_order = CommonOrder::always(),
          .schedule = on_own_problem(kstep::schedule),
          .proposals = on_own_problem(kstep::proposals)};
}

}  // namespace semtune::core
