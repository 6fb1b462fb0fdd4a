#include <algorithm>
#include <bit>

#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace simd {

// An element's scratch is on the stack, and glibc can give a thread as little as 2 MiB.
constexpr int max_scratch_bytes = 3 << 19;

int native_lanes(const ElementProblem& problem, const Target& target) {
  return target.wave_size * 4 / problem.real_bytes();
}

Schedule schedule(const ElementProblem& problem, const Target& target, const Strategy& strategy) {
  const int width = strategy["width"];
  const int most = native_lanes(problem, target);
  if (width != 0 && (width > most || !std::has_single_bit(static_cast<unsigned>(width)))) {
    fail(SEMTUNE_BAD_PIN, "width must be a power of two up to {}, or 0 for the widest", most);
  }
  check_even_odd(problem, strategy);
  const int cubes = slots(problem.op) + flux_slots(problem.op) + direct_slots(problem.op);
  // With two sizes, the fields or the results have cubes too, and so have two steps between.
  const int longest = std::max(problem.lx(), problem.line_points());
  const int results = problem.restricts() ? point_outputs(problem.op) : 0;
  const int transfer = std::max(problem.op.fields(), results) * problem.element_points() +
                       2 * problem.lx() * longest * longest;
  const int scratch = (cubes * problem.element_points() +
                       (problem.interpolation || problem.needs_numbering ? transfer : 0)) *
                      problem.real_bytes();
  if (scratch > max_scratch_bytes) {
    fail(SEMTUNE_BAD_PIN, "an element would need {} bytes of stack, and the limit is {}", scratch,
         max_scratch_bytes);
  }
  return with_reductions(problem.op, {});
}

std::vector<Strategy> proposals(const ElementProblem& problem, const Target& target,
                                SearchScope scope) {
  // Narrower vectors can pay where wide ones overlap, or slow the clock.
  std::vector<int> widths{0};
  const int lanes = native_lanes(problem, target);
  const bool worth_narrower =
      scope.exhaustive || problem.line_points() % lanes != 0 || target.wave_size > 8;
  if (worth_narrower && lanes > 2) widths.push_back(lanes / 2);

  std::vector<Strategy> list;
  for (const int width : widths) {
    for (const int evenodd : {0, may_propose_even_odd(problem, scope) ? 1 : 0}) {
      for (const int prefetch : {0, 1}) {
        list.push_back(make_strategy(
            "simd", {{"width", width}, {"evenodd", evenodd}, {"prefetch", prefetch}}));
      }
    }
  }
  return list;
}

}  // namespace simd
}  // namespace

Family simd_family() {
  return {.name = "simd",
          .group = element_families,
          .file = "element/families/simd.h",
          .runs_on = RunsOn::cpu,
          .knobs = {{.name = "width", .most = 16}, {.name = "evenodd"}, {.name = "prefetch"}},
          .knobs_left_off = {"address", "evict", "occupancy", "once", "pace", "packed", "wide"},
          .common_order = unless_even_odd(),
          .schedule = on_own_problem(simd::schedule),
          .proposals = on_own_problem(simd::proposals)};
}

}  // namespace semtune::core
