#include "neko/step/watch.hpp"

namespace semtune::neko {

Changes Watch::look_at_operators(Step& step, const Space& space, const Constants& constants) {
  nodes_.look_at(step, space);
  mass_of_nodes_ = space.mass;
  const std::optional<Constants> before = std::exchange(before_, constants);
  const auto differs = [&](double Constants::* value) {
    return !before || (*before).*value != constants.*value ? 1.0 : 0.0;
  };
  std::array changed{
      nodes_.has_changed() ? 1.0 : 0.0,
      differs(&Constants::rho),
      differs(&Constants::mu),
      differs(&Constants::time_factor),
  };
  if (const auto largest = step.neko().largest_over_ranks)
    largest(changed.data(), static_cast<int>(changed.size()));
  const auto flag = [&](std::size_t n) { return static_cast<int>(changed.at(n)); };
  return {flag(0), flag(1), flag(2), flag(3), nodes_.constants()};
}

Solver Watch::look_at_solver(Step& step, Solver solver) {
  Space& space = solver.space;
  const bool has_mass = space.h2 != nullptr;
  auto& [most1, negated1, most2, negated2] = step.state<Scalars<std::array<double, 4>>>().on_host();
  step.apply(kernels::extremes, space, {&most1, &negated1, &most2, &negated2},
             {space.h1, has_mass ? space.h2 : space.h1});
  if (space.mass == mass_of_nodes_) {
    nodes_.look_at(step, space);
    space.affine = nodes_.constants();
  }
  step.device().synchronize(step.stream());
  solver.uniform = {most1, has_mass ? most2 : 0, most1 == -negated1 && most2 == -negated2 ? 1 : 0};
  return solver;
}

const void* Watch::look_at_advection(Step& step, const Space& fine, int number) {
  Geometry& geometry = advections_.try_emplace(number, Geometry::Arrays::metrics).first->second;
  geometry.look_at(step, fine);
  return geometry.constants();
}

}  // namespace semtune::neko
