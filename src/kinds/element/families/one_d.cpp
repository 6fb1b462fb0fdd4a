#include <algorithm>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace one_d {

Schedule schedule(const ElementProblem& problem, const Target& /*target*/,
                  const Strategy& strategy) {
  check_one_size(problem, strategy);
  const Declaration& op = problem.op;
  const int cubes = std::max(1, op.fields() + 3 * flux_slots(op) + direct_slots(op));
  const int values = problem.plane_points() + cubes * problem.element_points();
  return with_reductions(
      problem.op, {.threads = strategy["chunk"], .shared_bytes = values * problem.real_bytes()});
}

std::vector<Strategy> proposals(const ElementProblem& problem, const Target& target,
                                SearchScope scope) {
  std::vector<Strategy> list;
  for (const int address : address_forms(target)) {
    for (const int chunk : {256, 512, 128, 1024}) {
      if (chunk > 128 && chunk >= 2 * problem.element_points()) continue;
      list.push_back(make_strategy("1d", {{"chunk", chunk}, {"address", address}}));
    }
    if (!scope.exhaustive) break;
  }
  return list;
}

}  // namespace one_d
}  // namespace

Family one_d_family() {
  return {.name = "1d",
          .group = element_families,
          .file = "element/families/1d.h",
          .knobs = {chunk_knob(), occupancy_knob(), address_knob()},
          .knobs_left_off = {"evict", "once", "pace", "packed", "wide"},
          .common_order = unless_summing(),
          .schedule = on_own_problem(one_d::schedule),
          .proposals = on_own_problem(one_d::proposals)};
}

}  // namespace semtune::core
