#include "kinds/join/kind.hpp"

#include "kinds/join/families.hpp"
#include "kinds/join/problem.hpp"

namespace semtune::core {

Kind join_kind() {
  const std::vector<JoinOperator> operators{
      {.name = "gather_scatter"},
      {.name = "gather_scatter_min", .action = JoinAction::min},
      {.name = "gather_scatter_max", .action = JoinAction::max},
      {.name = "gather_scatter_mul", .action = JoinAction::product},
      {.name = "gather_scatter_vector", .fields = {"u", "v", "w"}},
      {.name = "pack", .action = JoinAction::pack},
      {.name = "unpack", .action = JoinAction::unpack}};
  Kind kind{.families = {groups_family(), exchange_family()}};
  for (const JoinOperator& op : operators) {
    const auto make_problem = [op](int lx, const Settings& settings) {
      return std::make_shared<const JoinProblem>(op, lx, settings);
    };
    kind.operators.push_back(
        {.name = op.name, .takes_numbering = true, .make_problem = make_problem});
  }
  return kind;
}

}  // namespace semtune::core
