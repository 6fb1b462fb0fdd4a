#include "kinds/element/families/families.hpp"

#include <algorithm>
#include <cmath>

namespace semtune::core {

int flux_slots(const ElementOperator& op) {
  return std::ranges::any_of(op.outputs, &ElementOutput::flux) ? static_cast<int>(op.outputs.size())
                                                               : 0;
}

int direct_slots(const ElementOperator& op) {
  const auto both = [](const ElementOutput& output) { return output.flux && output.direct; };
  return std::ranges::any_of(op.outputs, both) ? static_cast<int>(op.outputs.size()) : 0;
}

int slots(const ElementOperator& op) { return std::max({1, op.fields, flux_slots(op)}); }

bool allows_even_odd(const ElementProblem& problem) {
  const std::vector<double>& d = problem.basis.derivative;
  const double largest = std::abs(std::ranges::max(d, {}, [](double x) { return std::abs(x); }));
  const double rounding = 4 * epsilon(problem.precision) * largest;
  return std::equal(d.begin(), d.end(), d.rbegin(),
                    [&](double a, double b) { return std::abs(a + b) <= rounding; });
}

void check_even_odd(const ElementProblem& problem, const Strategy& strategy) {
  if (strategy["evenodd"] == 1 && !allows_even_odd(problem)) {
    fail(SEMTUNE_BAD_PIN, "evenodd=1 needs a matrix with D(i,l) = -D(n-1-i, n-1-l)");
  }
}

bool may_propose_even_odd(const ElementProblem& problem, SearchScope scope) {
  return !scope.reproducible && allows_even_odd(problem);
}

CommonOrder unless_even_odd() {
  return CommonOrder::kept_if([](const Strategy& strategy) { return strategy["evenodd"] == 0; });
}

}  // namespace semtune::core
