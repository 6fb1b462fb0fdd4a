#include <algorithm>

#include "space/element_shape.hpp"
#include "space/gpu_limits.hpp"

namespace semtune::core {
namespace {

LaunchShape shape(const Problem& problem, const Target& /*target*/, const Strategy& strategy) {
  const Operator& op = problem.op;
  const int cubes = std::max(1, op.fields + 3 * flux_slots(op) + direct_slots(op));
  const int values = problem.plane_points() + cubes * problem.element_points();
  return {.threads = strategy["chunk"], .shared_bytes = values * problem.real_bytes()};
}

std::vector<Strategy> proposals(const Problem& problem, const Target& target, bool exhaustive) {
  std::vector<Strategy> list;
  for (const int address : address_forms(target)) {
    for (const int chunk : {256, 512, 128, 1024}) {
      if (chunk > 128 && chunk >= 2 * problem.element_points()) continue;
      list.push_back(make_strategy("1d", {{"chunk", chunk}, {"address", address}}));
    }
    if (!exhaustive) break;
  }
  return list;
}

}  // namespace

Family one_d_family() {
  return {.name = "1d",
          .knobs = {chunk_knob(), occupancy_knob(), address_knob()},
          .shape = shape,
          .proposals = proposals};
}

}  // namespace semtune::core
