#include "kinds/join/kind.hpp"

#include "kinds/join/families.hpp"
#include "kinds/join/problem.hpp"

namespace semtune::core {

Kind join_kind() {
  std::vector<JoinOperator> operators;
  for (const auto& [name, step] : {std::pair("gather_scatter", JoinStep::local),
                                   {"pack", JoinStep::pack},
                                   {"unpack", JoinStep::unpack}}) {
    for (const auto& [ending, action] : {std::pair("", JoinAction::sum),
                                         {"_min", JoinAction::min},
                                         {"_max", JoinAction::max},
                                         {"_mul", JoinAction::product}})
      operators.push_back({.name = std::string(name) + ending, .action = action, .step = step});
    if (step == JoinStep::local)
      operators.push_back({.name = "gather_scatter_vector", .fields = {"u", "v", "w"}});
  }
  operators.push_back(
      {.name = "unpack_copy", .action = JoinAction::copy, .step = JoinStep::unpack});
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
