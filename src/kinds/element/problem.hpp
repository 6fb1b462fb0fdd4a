#pragma once

#include "kinds/pointwise/problem.hpp"

namespace semtune::core {

constexpr const char* element_families = "element";

// Describes an element operator on one basis.
class ElementProblem final : public PointwiseProblem {
 public:
  ElementProblem(const Declaration& declared, Precision real, Basis on);

  Basis basis;

  [[nodiscard]] int plane_points() const { return basis.lx() * basis.lx(); }
  [[nodiscard]] int element_points() const { return plane_points() * basis.lx(); }

  [[nodiscard]] Strategy default_strategy(const Target& target) const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
  [[nodiscard]] std::vector<Ceiling> ceilings(const Target& target) const override;
  void drop_unlikely(const Target& target,
                     std::vector<std::vector<Strategy>>& lists) const override;
};

}  // namespace semtune::core
