#pragma once

#include "kinds/pointwise/problem.hpp"
#include "kinds/vector/operators.hpp"

namespace semtune::core {

// A workspace has room for this many blocks' partial results of each reduction, or of each vector
// in a list.
constexpr int max_reduction_blocks = 8192;
constexpr int max_list_blocks = 2048;

// Describes a vector operator. Its elements are single values.
class VectorProblem final : public PointwiseProblem {
 public:
  VectorProblem(const VectorOperator& vector_op, Precision real, int cluster_width);
  // For a kernel that reads through a numbering. Its elements are then those of the mesh.
  VectorProblem(const VectorOperator& vector_op, int lx, const ProblemSpec& spec);

  VectorForm form;
  Terms within_cluster;
  int cluster;  // 0 unless the operator has that form

  [[nodiscard]] Facts facts(const Target& /*target*/) const override {
    return {{"writes", op.reductions() < std::ssize(op.outputs)}};
  }
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;

 private:
  void add_list();
};

}  // namespace semtune::core
