#pragma once

#include "kinds/numbering/mesh.hpp"

namespace semtune::core {

// Says how a node's values are combined. With `copy`, one from the buffer replaces them all.
enum class JoinAction : std::uint8_t { sum, min, max, product, copy };

// Says whether they are this rank's, go to other ranks, or come from them.
enum class JoinStep : std::uint8_t { local, pack, unpack };

// Declares one operator of the kind.
struct JoinOperator {
  std::string name;
  JoinAction action = JoinAction::sum;
  JoinStep step = JoinStep::local;
  Words fields{"u"};
  bool per_node = false;  // its field has a value per node, not per point

  [[nodiscard]] bool exchanges() const { return step != JoinStep::local; }
};

// Says which node each place of the buffer belongs to.
struct Buffer {
  SharedIds ids;
  // If it has this rank's own values too, every rank combines the same values in the same order.
  bool has_own = false;
};

// Describes such an operator at one lx.
class JoinProblem final : public Problem {
 public:
  JoinProblem(JoinOperator declared, int lx, const ProblemSpec& spec);

  JoinOperator op;

  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
  [[nodiscard]] std::vector<Ceiling> ceilings(const Target& target) const override;
  [[nodiscard]] Binding bind() const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data_on_callers_mesh() const override;

 private:
  Buffer buffer_;
};

}  // namespace semtune::core
