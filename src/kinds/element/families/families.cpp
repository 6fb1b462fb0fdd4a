#include "kinds/element/families/families.hpp"

#include <algorithm>
#include <cmath>

namespace semtune::core {

namespace {

int point_outputs(const Declaration& op) {
  return static_cast<int>(op.outputs.size()) - op.reductions();
}

}  // namespace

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
