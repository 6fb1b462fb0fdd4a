#pragma once

#include "kinds/element/operators.hpp"
#include "kinds/element/points.hpp"
#include "kinds/pointwise/problem.hpp"

namespace semtune::core {

constexpr const char* element_families = "element";

// Describes an element operator on one basis, or on two sizes.
class ElementProblem final : public PointwiseProblem {
 public:
  ElementProblem(const ElementOperator& element_op, Precision real, const ElementPoints& on,
                 const Settings& settings = {});

  ElementForm form;
  bool gives_metrics;
  Basis basis;  // of the points at which the operator is evaluated
  std::optional<Interpolation> interpolation;

  // These three count the points of the operator, and lx() counts the nodes.
  [[nodiscard]] int line_points() const { return basis.lx(); }
  [[nodiscard]] int plane_points() const { return line_points() * line_points(); }
  [[nodiscard]] int element_points() const { return plane_points() * line_points(); }
  // Whether the outputs are brought back from the points to the nodes.
  [[nodiscard]] bool restricts() const { return interpolation && !op.outputs_at_points; }

  [[nodiscard]] Strategy default_strategy(const Target& target) const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
  [[nodiscard]] std::vector<Ceiling> ceilings(const Target& target) const override;
  void drop_unlikely(const Target& target,
                     std::vector<std::vector<Strategy>>& lists) const override;

 private:
  ElementPoints points_;

  static Counts counts_of(const Declaration& declared, const ElementPoints& on);
  // The matrix that the kernels get as D.
  [[nodiscard]] std::vector<double> compiled_derivative() const;
  [[nodiscard]] std::string size_macros() const;
};

}  // namespace semtune::core
