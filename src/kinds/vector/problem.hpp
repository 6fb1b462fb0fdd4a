#pragma once

#include "kinds/problem.hpp"
#include "kinds/vector/operators.hpp"

namespace semtune::core {

// A reduction's workspace has room for the partial sums of this many blocks.
constexpr int max_reduction_blocks = 8192;

// Describes a vector operator. Its elements are single values.
class VectorProblem final : public Problem {
 public:
  VectorProblem(VectorOperator declared, Precision real, int cluster_width);

  VectorOperator op;
  int cluster;  // 0 unless the operator has that form

  [[nodiscard]] Strategy default_strategy(const Target& target) const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
  [[nodiscard]] std::vector<Ceiling> ceilings(const Target& target) const override;
};

}  // namespace semtune::core
