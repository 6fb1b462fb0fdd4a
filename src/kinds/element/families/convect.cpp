#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace convect {

Schedule block_schedule(const ElementProblem& problem, int eb, int stash) {
  const std::int64_t buffers = std::int64_t{3} * eb * problem.lx() * padded_plane(problem);
  const std::int64_t stashed = std::int64_t{stash} * eb * problem.element_points();
  return {.threads = eb * problem.plane_points(),
          .shared_bytes = shared_bytes_for(problem, buffers + std::max<std::int64_t>(1, stashed)),
          .launches = {{.elements = eb}}};
}

Schedule schedule(const ElementProblem& problem, const Target& /*target*/,
                  const Strategy& strategy) {
  if (problem.form != ElementForm::advection || !problem.interpolation)
    fail(SEMTUNE_BAD_PIN, "convect serves only advect and advect_scalar, with lxd");
  check_even_odd(problem, strategy);
  return block_schedule(problem, strategy["eb"], strategy["stash"]);
}

// Describes a strategy in terms that carry over from one size and chip to another. Apart from the
// first two, the integers are the knobs of those names.
struct Recipe {
  int threads = 128;  // to fill a block with
  int registers = 0;  // per thread; 0 sets no launch bound
  int ahead = 2;
  int stash = 0;
  int handover = 0;
  int pace = 0;
};

std::vector<Recipe> nvidia_recipes() {
  return {{.registers = 168, .ahead = 3, .pace = 8},
          {.registers = 255, .ahead = 3},
          {.threads = 256, .registers = 128, .ahead = 2, .stash = 1, .pace = 3},
          {.registers = 168, .ahead = 3, .pace = 3},
          {.registers = 168, .ahead = 3, .handover = 4, .pace = 3},
          {.registers = 168, .ahead = 2, .pace = 8},
          {.registers = 168, .ahead = 4, .pace = 8},
          {.registers = 168, .ahead = 3},
          {.registers = 128, .ahead = 2, .stash = 1, .pace = 3},
          {.registers = 128, .ahead = 1, .stash = 1, .handover = 4, .pace = 3},
          {.threads = 256, .registers = 128, .ahead = 2, .handover = 2, .pace = 8},
          {.threads = 170, .registers = 168, .ahead = 3, .pace = 8},
          {.registers = 255, .ahead = 4},
          {.registers = 255, .ahead = 5, .handover = 2}};
}

std::vector<Recipe> amd_recipes() {
  std::vector<Recipe> list;
  for (const int registers : {0, 256, 168}) {
    for (const int ahead : {2, 1, 4}) {
      for (const int threads : {256, 64})
        list.push_back({.threads = threads, .registers = registers, .ahead = ahead});
    }
  }
  return list;
}

std::vector<Strategy> proposals(const ElementProblem& problem, const Target& target,
                                SearchScope scope) {
  const bool nvidia = target.backend == Backend::cuda;
  std::vector<Strategy> list;
  for (const Recipe& recipe : nvidia ? nvidia_recipes() : amd_recipes()) {
    int eb = std::max(1, recipe.threads / problem.plane_points());
    while (eb > 1 &&
           block_schedule(problem, eb, recipe.stash).shared_bytes > target.max_shared_bytes)
      eb /= 2;
    const Schedule block = block_schedule(problem, eb, recipe.stash);
    list.push_back(make_strategy(
        "convect",
        {{"eb", eb},
         {"evenodd", may_propose_even_odd(problem, scope) ? 1 : 0},
         {"ahead", recipe.ahead},
         {"stash", recipe.stash},
         {"pace", recipe.pace},
         {"relay", nvidia ? 1 : 0},
         {"handover", recipe.handover},
         {"wide", nvidia ? 1 : 0},
         {"occupancy", recipe.registers == 0 ? 0 : occupancy_for(target, block, recipe.registers)},
         {"address", address_forms(target).front()}}));
  }
  return with_cache_hints(list, 2, target);
}

}  // namespace convect
}  // namespace

Family convect_family() {
  return {.name = "convect",
          .group = element_families,
          .file = "element/families/convect.h",
          .share = 8,
          .knobs = {eb_knob(),
                    {.name = "evenodd"},
                    {.name = "ahead", .most = max_lx},
                    {.name = "stash", .most = 3},
                    only_on_nvidia({.name = "pace", .most = max_lx}),
                    only_on_nvidia({.name = "relay"}),
                    only_on_nvidia({.name = "handover", .most = max_lx}),
                    only_on_nvidia({.name = "wide"}),
                    occupancy_knob(),
                    address_knob(),
                    once_knob()},
          .knobs_left_off = {"evict", "packed"},
          .common_order = CommonOrder::never(),
          .schedule = on_own_problem(convect::schedule),
          .proposals = on_own_problem(convect::proposals)};
}

}  // namespace semtune::core
