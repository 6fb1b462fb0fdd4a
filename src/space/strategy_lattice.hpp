#pragma once

#include "space/model_search.hpp"
#include "space/space.hpp"

namespace semtune::core {

// Lays the strategies of one family of a space out as points. It must not outlive the space.
class StrategyLattice {
 public:
  // The values of the known strategies are among those that it tries, and its sample is denser near
  // them.
  StrategyLattice(const Space& space, const Family& family, const std::vector<Strategy>& known);

  // The result refers to this object.
  [[nodiscard]] Lattice lattice() const;
  [[nodiscard]] Point point_of(const Strategy& strategy) const;
  [[nodiscard]] Strategy strategy_at(const Point& point) const;

 private:
  [[nodiscard]] std::vector<int> values_to_try(const Knob& knob) const;
  [[nodiscard]] std::optional<BlockShape> shape_at(const Point& point) const;
  [[nodiscard]] std::set<Point> sample() const;

  const Space& space_;
  const Family& family_;
  std::vector<Strategy> known_;
  std::vector<std::vector<int>> values_;  // of each knob
};

}  // namespace semtune::core
