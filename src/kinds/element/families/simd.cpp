#include <algorithm>
#include <bit>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace simd {

// An element's scratch is on the stack, and glibc can give a thread as little as 2 MiB.
constexpr int max_scratch_bytes = 3 << 19;

Refusal refuse_problem(const ElementProblem& problem, const Target& /*target*/) {
  const int cubes = problem.shape.slots + problem.shape.flux_slots + problem.shape.direct_slots;
  // With two sizes, the fields or the results have cubes too, and so have two steps between.
  const int longest = std::max(problem.lx(), problem.points_1d());
  const int results = problem.shape.restricts ? problem.shape.point_outputs : 0;
  const int transfer = std::max(problem.op.fields(), results) * problem.element_points() +
                       2 * problem.lx() * longest * longest;
  const int scratch = (cubes * problem.element_points() +
                       (problem.interpolation || problem.needs_numbering ? transfer : 0)) *
                      problem.real_bytes();
  if (scratch <= max_scratch_bytes) return {};
  return fmt::format("an element would need {} bytes of stack, and the limit is {}", scratch,
                     max_scratch_bytes);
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
          .knobs = {{.name = "width", .most = 16}, {.name = "evenodd"}, {.name = "prefetch"}},
          .common_order = unless_even_odd(),
          .schedule = on_own_problem(simd::schedule),
          .refuse_problem = on_own_problem(simd::refuse_problem),
          .refuse_strategy = on_own_problem(simd::refuse_strategy)};
}

}  // namespace semtune::core
