#include <algorithm>
#include <numeric>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace flat {

// Every element that a block touches is in shared memory, whole.
Schedule block_schedule(const ElementProblem& problem, int threads) {
  const int points = problem.element_points();
  const int latest_start = points - std::gcd(threads, points);
  const int staged =
      problem.op.fields() * ((latest_start + threads + points - 1) / points) * points;
  return with_reductions(
      problem.op,
      {.threads = threads,
       .shared_bytes = (problem.plane_points() + std::max(1, staged)) * problem.real_bytes(),
       .launches = {{.blocks = points, .elements = threads}}});
}

Schedule schedule(const ElementProblem& problem, const Target& /*target*/,
                  const Strategy& strategy) {
  check_one_size(problem, strategy);
  if (problem.needs_numbering || problem.has_element_list)
    fail(SEMTUNE_BAD_PIN, "flat cannot read through a numbering or a list of elements");
  if (flux_slots(problem.op) > 0) {
    fail(SEMTUNE_BAD_PIN, "flat serves only operators without fluxes");
  }
  // With fewer, a thread's share of the elements would be too long to unroll.
  constexpr int least_threads = 64;
  if (strategy["chunk"] < least_threads) {
    fail(SEMTUNE_BAD_PIN, "flat needs a chunk of at least {}", least_threads);
  }
  return block_schedule(problem, strategy["chunk"]);
}

// Describes a strategy in terms that carry over from one lx and chip to another.
struct Recipe {
  int threads;    // per block
  int registers;  // per thread
};

std::vector<Strategy> proposals(const ElementProblem& problem, const Target& target,
                                SearchScope scope) {
  const bool nvidia = target.backend == Backend::cuda;
  std::vector<Recipe> recipes{{.threads = 512, .registers = 64},
                              {.threads = 256, .registers = 64},
                              {.threads = 128, .registers = 80}};
  // Past this many reads of shared memory per point, the cores are the limit and not the memory.
  // Small blocks, which stage the most, can then tie in a race and fall behind under a steady load.
  constexpr int most_reads = 72;
  const bool cores_limit = 3 * problem.line_points() * (problem.op.fields() + 1) > most_reads;
  if (cores_limit && !scope.exhaustive) recipes.resize(1);
  // A tie goes to the first. On small elements it is the large blocks, of which a unit holds few,
  // that can fall behind under a steady load.
  if (!cores_limit && problem.element_points() <= recipes[1].threads)
    std::swap(recipes[0], recipes[1]);
  if (scope.exhaustive) {
    recipes.insert(recipes.end(), {{.threads = 512, .registers = 40},
                                   {.threads = 1024, .registers = 64},
                                   {.threads = 256, .registers = 80},
                                   {.threads = 256, .registers = 128}});
  }
  std::vector<Strategy> list;
  for (const int address : address_forms(target)) {
    for (const auto& [threads, registers] : recipes) {
      const int occupancy = occupancy_for(target, block_schedule(problem, threads), registers);
      list.push_back(make_strategy("flat", {{"chunk", threads},
                                            {"relay", nvidia ? 1 : 0},
                                            {"occupancy", nvidia ? occupancy : 0},
                                            {"address", address}}));
    }
    if (!scope.exhaustive) break;
  }
  return with_cache_hints(list, 1, target);
}

}  // namespace flat
}  // namespace

Family flat_family() {
  return {.name = "flat",
          .group = element_families,
          .file = "element/families/flat.h",
          .share = 2,
          .knobs = {chunk_knob(),
                    only_on_nvidia({.name = "relay"}),
                    occupancy_knob(),
                    address_knob(),
                    {.name = "evict"},
                    once_knob()},
          .knobs_left_off = {"pace", "packed", "wide"},
          .common_order = unless_summing(),
          .schedule = on_own_problem(flat::schedule),
          .proposals = on_own_problem(flat::proposals)};
}

}  // namespace semtune::core
