#pragma once

#include "kinds/element/problem.hpp"

namespace semtune::core {

// Describes the diagonal of a user's operator, or its blocks at each node. The operator takes its
// first field, the unknown, to its first output. The problem has that output alone, and all the
// other inputs.
class DiagonalProblem final : public ElementProblem {
 public:
  // Throws unless that field and that output are stored at the same nodes, with the same
  // components.
  DiagonalProblem(const ElementProblem& of, const ProblemSpec& spec);

  int terms;  // counts the pairs of terms that the kernel sums

  [[nodiscard]] Strategy default_strategy(const Target& target) const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
  [[nodiscard]] Binding bind() const override;
  void check_source(const BuildTools& tools) const override { linear_.check_source(tools); }

 private:
  ElementProblem linear_;
};

}  // namespace semtune::core
