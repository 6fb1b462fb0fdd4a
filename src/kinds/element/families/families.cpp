#include "kinds/element/families/families.hpp"

#include <algorithm>
#include <cmath>

namespace semtune::core {

Refusal refuse_what_needs_batch(const ElementProblem& problem, const Target& target) {
  if (problem.shape.dim < 3) return "it serves only three dimensions";
  for (const ArraySpec& array : problem.signature.arrays) {
    if (array.lx > 0 && array.lx != problem.lx()) return "it serves no array with an lx of its own";
    // Their spare threads repeat an element, and would change it twice.
    if (target.is_gpu() && array.is_in_place() && !kernel::has_terms(array))
      return "it serves no output in place that stays at the points";
  }
  return {};
}

// These families unroll their work on each slot, and would take minutes to compile.
Refusal refuse_many_slots(const ElementProblem& problem, const Target& target) {
  if (std::max(problem.shape.fields, problem.shape.point_outputs) > 32)
    return "it serves at most 32 components of fields, and of outputs";
  return refuse_what_needs_batch(problem, target);
}

Refusal refuse_two_sizes(const ElementProblem& problem, const Target& target) {
  return problem.interpolation ? "it does not serve operators with lxd"
                               : refuse_many_slots(problem, target);
}

Schedule with_layout(const ElementProblem& problem, std::int64_t values, Schedule schedule) {
  // A pin may ask for far more shared memory than an int holds.
  schedule.shared_bytes =
      static_cast<int>(std::min<std::int64_t>(values * problem.real_bytes(), 1 << 30));
  if (problem.shape.reductions == 0) return schedule;
  schedule.launches.push_back(Launch::fixed(1));
  if (values == 0) return schedule;
  const int partials = problem.shape.reductions * kernel::partials_per_reduction(schedule.threads);
  schedule.shared_bytes = 8 * (kernel::covering(schedule.shared_bytes, 8) + partials);
  return schedule;
}

Schedule with_columns(const ElementProblem& problem, const Strategy& strategy,
                      std::int64_t values) {
  const int eb = strategy["eb"];
  return with_layout(problem, values,
                     {.threads = eb * problem.plane_points(), .launches = {{.elements = eb}}});
}

bool allows_even_odd(const ElementProblem& problem) {
  const auto reverses_to = [&](const std::vector<double>& matrix, double sign) {
    const double largest =
        std::abs(std::ranges::max(matrix, {}, [](double x) { return std::abs(x); }));
    const double rounding = 4 * epsilon(problem.precision) * largest;
    return std::equal(matrix.begin(), matrix.end(), matrix.rbegin(),
                      [&](double a, double b) { return std::abs(a - sign * b) <= rounding; });
  };
  return reverses_to(problem.basis.derivative, -1) &&
         (!problem.interpolation || reverses_to(problem.interpolation->matrix, 1));
}

Refusal refuse_arithmetic(const ElementProblem& problem, const Target& target,
                          const Strategy& strategy) {
  const auto is_on = [&](const char* knob) {
    return strategy.knobs.contains(knob) && strategy[knob] == 1;
  };
  if (is_on("evenodd") && !allows_even_odd(problem))
    return "evenodd=1 needs a matrix with D(i,l) = -D(n-1-i, n-1-l), and a symmetric interpolation";
  if (is_on("packed") && !can_pack(problem, target))
    return "packed=1 needs f32, and gfx90a, gfx942 or gfx950";
  return {};
}

CommonOrder unless_even_odd() {
  return CommonOrder::kept_if([](const Problem& /*problem*/, const Strategy& strategy) {
    return strategy["evenodd"] == 0;
  });
}

CommonOrder unless_summing() {
  return CommonOrder::kept_if([](const Problem& problem, const Strategy& /*strategy*/) {
    return std::ranges::count(problem.signature.arrays, Terms::sum, &ArraySpec::terms) == 0;
  });
}

}  // namespace semtune::core
