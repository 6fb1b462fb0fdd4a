#include "neko/step/watch.hpp"

namespace semtune::neko {

Changes Watch::look_at_operators(Step& step, const Space& space, const Constants& constants) {
  nodes_.look_at(step, space);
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

const void* Watch::look_at_advection(Step& step, const Space& fine, int number) {
  Geometry& geometry = advections_.try_emplace(number, Geometry::Arrays::metrics).first->second;
  geometry.look_at(step, fine);
  return geometry.constants();
}

}  // namespace semtune::neko
