#include "neko/step/watch.hpp"

#include <cmath>

namespace semtune::neko {

Changes Watch::look_at_operators(Step& step, const Space& space, const Constants& constants) {
  nodes_.look_at(step, space);
  watched_ = space;
  const std::optional<Constants> before = std::exchange(before_, constants);
  const auto differs = [&](double Constants::* value) {
    return !before || (*before).*value != constants.*value ? 1.0 : 0.0;
  };
  std::array changed{
      nodes_.has_changed() ? 1.0 : 0.0,
      differs(&Constants::rho),
      differs(&Constants::mu),
      differs(&Constants::time_factor),
      nodes_.constants() == nullptr ? 1.0 : 0.0,
  };
  if (const auto largest = step.neko().largest_over_ranks)
    largest(changed.data(), static_cast<int>(changed.size()));
  const auto flag = [&](std::size_t n) { return static_cast<int>(changed.at(n)); };
  all_are_affine_ = flag(4) == 0;
  return {flag(0), flag(1), flag(2), flag(3), nodes_.constants()};
}

Solver Watch::look_at_solver(Step& step, Solver solver) {
  Space& space = solver.space;
  const bool has_mass = space.h2 != nullptr;
  auto& [most1, negated1, most2, negated2] = step.state<Scalars<std::array<double, 4>>>().on_host();
  step.apply(kernels::extremes, space, {&most1, &negated1, &most2, &negated2},
             {space.h1, has_mass ? space.h2 : space.h1});
  if (space.mass == watched_.mass) {
    nodes_.look_at(step, space);
    space.affine = nodes_.constants();
  }
  step.device().synchronize(step.stream());
  solver.uniform = {most1, has_mass ? most2 : 0, most1 == -negated1 && most2 == -negated2 ? 1 : 0};
  return solver;
}

bool Watch::can_find_cfl(const CflTerms& terms) const {
  return all_are_affine_ && terms.metrics == watched_.metrics &&
         terms.elements == watched_.elements;
}

// Hooks have run since the last look. The kernel itself compares the whole Jacobian.
std::optional<double> Watch::find_cfl(Step& step, const CflTerms& terms) const {
  std::array<double, 2> found{0, 1};
  if (const void* constants = nodes_.constants()) {
    auto& [cfl, deviation] = step.state<Scalars<std::array<double, 2>>>().on_host();
    step.apply(
        {.op = &kernels::cfl, .lx = terms.lx, .is_affine = true}, watched_, {&cfl, &deviation},
        inputs_from(terms.velocity, terms.inverse_jacobian, terms.inverse_spacings, constants));
    const bool is_same = nodes_.has_same_metrics(step, watched_) &&
                         deviation <= 2 * allowed_variation(step.precision());
    // A NaN is left to Neko too, whose maximum passes over it.
    if (is_same && !std::isnan(cfl)) found = {std::abs(terms.dt) * cfl, 0};
  }
  if (const auto largest = step.neko().largest_over_ranks) largest(found.data(), 2);
  return found[1] == 0 ? std::optional(found[0]) : std::nullopt;
}

const void* Watch::look_at_advection(Step& step, const Space& fine, int number) {
  Geometry& geometry = advections_.try_emplace(number, Geometry::Arrays::metrics).first->second;
  geometry.look_at(step, fine);
  return geometry.constants();
}

}  // namespace semtune::neko
