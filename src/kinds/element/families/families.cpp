#include "kinds/element/families/families.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace semtune::core {

void check_one_size(const ElementProblem& problem, const Strategy& strategy) {
  if (problem.interpolation)
    fail(SEMTUNE_BAD_PIN, "{} does not serve operators with lxd", strategy.family);
}

int padded_plane(const ElementProblem& problem) {
  const int rows = problem.line_points();
  const int longest = std::max(rows, problem.lx());
  const int banks = 128 / problem.real_bytes();
  const int rows_per_round = banks / std::gcd(longest, banks);
  if (rows % rows_per_round == 0) return rows * longest + rows / rows_per_round;
  return rows * (longest % 4 == 0 ? longest + 1 : longest);
}

int shared_bytes_for(const ElementProblem& problem, std::int64_t values) {
  return static_cast<int>(std::min<std::int64_t>(values * problem.real_bytes(), 1 << 30));
}

int point_outputs(const Declaration& op) {
  return static_cast<int>(op.outputs.size()) - op.reductions();
}

int flux_slots(const Declaration& op) {
  return std::ranges::any_of(op.outputs, &DeclaredOutput::flux) ? point_outputs(op) : 0;
}

int direct_slots(const Declaration& op) {
  const auto both = [](const DeclaredOutput& out) {
    return out.flux && (out.direct || out.in_place);
  };
  return std::ranges::any_of(op.outputs, both) ? point_outputs(op) : 0;
}

int slots(const Declaration& op) { return std::max({1, op.fields(), flux_slots(op)}); }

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

void check_even_odd(const ElementProblem& problem, const Strategy& strategy) {
  if (strategy["evenodd"] == 1 && !allows_even_odd(problem)) {
    fail(SEMTUNE_BAD_PIN,
         "evenodd=1 needs a matrix with D(i,l) = -D(n-1-i, n-1-l), and a symmetric interpolation");
  }
}

bool may_propose_even_odd(const ElementProblem& problem, SearchScope scope) {
  return !scope.reproducible && allows_even_odd(problem);
}

CommonOrder unless_even_odd() {
  return CommonOrder::kept_if([](const Problem& /*problem*/, const Strategy& strategy) {
    return strategy["evenodd"] == 0;
  });
}

CommonOrder unless_summing() {
  return CommonOrder::kept_if([](const Problem& problem, const Strategy& /*strategy*/) {
    const std::vector<DeclaredOutput>& outputs =
        dynamic_cast<const ElementProblem&>(problem).op.outputs;
    return std::ranges::count(outputs, Reduction::sum, &DeclaredOutput::reduction) == 0;
  });
}

}  // namespace semtune::core
