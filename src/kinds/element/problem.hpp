#pragma once

#include "kinds/element/operators.hpp"
#include "kinds/element/points.hpp"
#include "kinds/pointwise/problem.hpp"
#include "with_host/element_layouts.h"

namespace semtune::core {

// Describes an element operator on one basis, or on two sizes.
class ElementProblem : public PointwiseProblem {
 public:
  ElementProblem(const ElementOperator& element_op, Precision real, const ElementPoints& on,
                 ProblemSpec spec = {});

  kernel::ElementShape shape;
  ElementForm form;
  bool gives_metrics;
  Basis basis;  // of the points at which the operator is evaluated
  std::optional<Interpolation> interpolation;

  // These three count the points of the operator, and lx() counts the nodes.
  [[nodiscard]] int points_1d() const { return shape.points_1d; }
  [[nodiscard]] int plane_points() const { return shape.plane_points; }
  [[nodiscard]] int element_points() const { return shape.element_points; }
  [[nodiscard]] const ElementPoints& points() const { return points_; }
  // The points or nodes that one element has of an array.
  [[nodiscard]] int places_in(const ArraySpec& array) const {
    return ElementSize{.lx = array.nodes_1d, .dim = shape.dim}.points();
  }
  [[nodiscard]] int lanes_on(const Target& cpu) const { return cpu.wave_size * 4 / real_bytes(); }

  // Another operator on the same points, with no list and no numbering.
  [[nodiscard]] ElementProblem with(const Declaration& other) const {
    return {{other, form, gives_metrics}, precision, points_};
  }

  [[nodiscard]] Strategy default_strategy(const Target& target) const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
  [[nodiscard]] Facts facts(const Target& target) const override;
  [[nodiscard]] int most_of_use(const Knob& knob) const override;

 protected:
  // `reference` works on one element of the operator's arrays.
  [[nodiscard]] std::unique_ptr<TestData> test_data_with(const Reference& reference) const;

 private:
  ElementPoints points_;

  [[nodiscard]] std::string size_macros() const;
};

}  // namespace semtune::core
