#pragma once

#include "space/model_search.hpp"
#include "space/space.hpp"

namespace semtune::core {

// Lays the strategies of a space out as points. The first coordinate is the family, and each other
// is a knob of any family. It must not outlive the space.
class StrategyLattice {
 public:
  // The values of the known strategies are among those that it tries, and its sample is denser near
  // them.
  StrategyLattice(const Space& space, const std::vector<Strategy>& known);

  // The result refers to this object.
  [[nodiscard]] Lattice lattice() const;
  [[nodiscard]] Point point_of(const Strategy& strategy) const;
  [[nodiscard]] Strategy strategy_at(const Point& point) const;

 private:
  [[nodiscard]] std::vector<int> values_to_try(const Family& family, const Knob& knob) const;
  [[nodiscard]] std::optional<BlockShape> shape_at(const Point& point) const;
  void add_sample(std::size_t family, std::set<Point>& sample) const;

  const Space& space_;
  std::vector<Strategy> known_;
  Words knobs_;
  // For each family, and each of those knobs.
  std::vector<std::vector<std::vector<int>>> values_;
};

}  // namespace semtune::core
