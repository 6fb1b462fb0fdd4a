#include <algorithm>
#include <bit>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace simd {

Refusal refuse_problem(const ElementProblem& problem, const Target& target) {
  const int cubes = problem.shape.slots + problem.shape.flux_slots + problem.shape.direct_slots;
  // With two sizes, the fields or the results have cubes too, and so have two steps between.
  const int longest = std::max(problem.lx(), problem.points_1d());
  const bool moves_all = std::ranges::any_of(problem.signature.arrays, [&](const ArraySpec& array) {
    return array.is_per_point() &&
           (!array.is_one_run() || array.value_bytes() != problem.real_bytes() ||
            kernel::is_summed_to_nodes(array));
  });
  const int results = problem.shape.restricts || moves_all ? problem.shape.point_outputs : 0;
  const int transfer = std::max(problem.shape.fields, results) * problem.element_points() +
                       2 * problem.lx() * longest * longest;
  const int scratch =
      (cubes * problem.element_points() +
       (problem.interpolation || problem.needs_numbering || moves_all ? transfer : 0)) *
      problem.real_bytes();
  if (scratch <= max_stack_bytes) return refuse_what_needs_batch(problem, target);
  return fmt::format("an element would need {} bytes of stack, and the limit is {}", scratch,
                     max_stack_bytes);
}

Schedule schedule(const ElementProblem& problem, const Target& /*target*/,
                  const Strategy& /*strategy*/) {
  return with_layout(problem, 0, {});
}

Refusal refuse_strategy(const ElementProblem& problem, const Target& target,
                        const Strategy& strategy) {
  const int width = strategy["width"];
  if (width != 0 &&
      (width > problem.lanes_on(target) || !std::has_single_bit(static_cast<unsigned>(width))))
    return fmt::format("width must be a power of two up to {}, or 0 for the widest",
                       problem.lanes_on(target));
  return refuse_arithmetic(problem, target, strategy);
}

}  // namespace simd
}  // namespace

Family simd_family() {
  return {.name = "simd",
          .file = "element/families/simd.h",
          .runs_on = RunsOn::cpu,
          .knobs = {{.name = "width", .most = 16},
                    {.name = "evenodd"},
                    {.name = "prefetch"},
                    contract_knob()},
          .common_order = unless_even_odd(),
          .schedule = on_own_problem(simd::schedule),
          .refuse_problem = on_own_problem(simd::refuse_problem),
          .refuse_strategy = on_own_problem(simd::refuse_strategy)};
}

}  // namespace semtune::core
