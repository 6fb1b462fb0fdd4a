#include <algorithm>
#include <numeric>

#include "space/element_shape.hpp"
#include "space/gpu_limits.hpp"

namespace semtune::core {
namespace {

// Every element that a block touches is in shared memory, whole.
LaunchShape block_of(const Problem& problem, int threads) {
  const int points = problem.element_points();
  const int latest_start = points - std::gcd(threads, points);
  const int staged = problem.op.fields * ((latest_start + threads + points - 1) / points) * points;
  return {.threads = threads,
          .shared_bytes = (problem.plane_points() + std::max(1, staged)) * problem.real_bytes(),
          .threads_per_element = points};
}

LaunchShape shape(const Problem& problem, const Target& /*target*/, const Strategy& strategy) {
  if (flux_slots(problem.op) > 0) {
    fail(SEMTUNE_BAD_PIN, "flat serves only operators without fluxes");
  }
  // With fewer, a thread's share of the elements would be too long to unroll.
  constexpr int least_threads = 64;
  if (strategy["chunk"] < least_threads) {
    fail(SEMTUNE_BAD_PIN, "flat needs a chunk of at least {}", least_threads);
  }
  return block_of(problem, strategy["chunk"]);
}

std::vector<Strategy> proposals(const Problem& problem, const Target& target, bool exhaustive) {
  const bool nvidia = target.backend == Backend::cuda;
  // Threads in a block, and registers for each.
  std::vector<std::pair<int, int>> recipes{{512, 64}, {256, 64}, {128, 80}};
  // Past this many reads of shared memory a point, the cores set the pace and not the memory. Small
  // blocks, which stage the most, can then tie in a race and fall behind under a steady load.
  constexpr int most_reads = 72;
  const bool cores_limit = 3 * problem.lx() * (problem.op.fields + 1) > most_reads;
  if (cores_limit && !exhaustive) recipes.resize(1);
  // A tie goes to the first. On small elements it is the large blocks, of which a unit holds few,
  // that can fall behind under a steady load.
  if (!cores_limit && problem.element_points() <= recipes[1].first)
    std::swap(recipes[0], recipes[1]);
  if (exhaustive) recipes.insert(recipes.end(), {{512, 40}, {1024, 64}, {256, 80}, {256, 128}});
  std::vector<Strategy> list;
  for (const int address : address_forms(target)) {
    for (const auto& [threads, registers] : recipes) {
      const int occupancy = occupancy_for(target, block_of(problem, threads), registers);
      list.push_back(make_strategy("flat", {{"chunk", threads},
                                            {"relay", nvidia ? 1 : 0},
                                            {"occupancy", nvidia ? occupancy : 0},
                                            {"address", address}}));
    }
    if (!exhaustive) break;
  }
  return list;
}

}  // namespace

Family flat_family() {
  return {.name = "flat",
          .share = 2,
          .knobs = {chunk_knob(), {.name = "relay"}, occupancy_knob(), address_knob()},
          .shape = shape,
          .proposals = proposals};
}

}  // namespace semtune::core
