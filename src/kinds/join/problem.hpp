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

  [[nodiscard]] bool exchanges() const { return step != JoinStep::local; }
};

// Lists the ids of the nodes that other ranks share, in the order of the buffer.
using SharedIds = std::vector<std::int64_t>;

// Describes such an operator at one lx.
class JoinProblem final : public Problem {
 public:
  JoinProblem(JoinOperator declared, int lx, const Settings& settings);

  JoinOperator op;

  [[nodiscard]] Strategy default_strategy(const Target& target) const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
  [[nodiscard]] std::vector<Ceiling> ceilings(const Target& target) const override;
};

}  // namespace semtune::core
