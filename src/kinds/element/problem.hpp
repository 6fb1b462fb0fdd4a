#pragma once

#include "kinds/element/operator.hpp"
#include "kinds/problem.hpp"

namespace semtune::core {

constexpr const char* element_families = "element";

// Describes an element operator on one basis.
class ElementProblem final : public Problem {
 public:
  ElementProblem(ElementOperator declared, Precision real, Basis on);

  ElementOperator op;
  Basis basis;

  [[nodiscard]] int plane_points() const { return basis.lx() * basis.lx(); }
  [[nodiscard]] int element_points() const { return plane_points() * basis.lx(); }

  // For the helper kernels of kernels/element/checks/, which have no knobs.
  [[nodiscard]] Source helper_source(const std::string& file, const Target& target, int threads,
                                     const std::string& more_macros = {}) const;

  [[nodiscard]] Strategy default_strategy(const Target& target) const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
  [[nodiscard]] std::vector<Ceiling> ceilings(const Target& target) const override;
  void check_source(const BuildTools& tools) const override;
  void drop_unlikely(const Target& target,
                     std::vector<std::vector<Strategy>>& lists) const override;
};

}  // namespace semtune::core
