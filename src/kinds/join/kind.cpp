#include "kinds/join/kind.hpp"

#include "kinds/join/problem.hpp"
#include "kinds/knobs.hpp"
#include "kinds/numbering/tables.hpp"

namespace semtune::core {
namespace {

Knob threads_knob() {
  return {.name = "block", .default_value = 128, .least = 1, .most = max_block_threads};
}

Schedule groups_schedule(const Problem& problem, const Target& target, const Strategy& strategy) {
  return {.threads = threads_for(target, strategy),
          .launches = {{.elements = strategy["tiles"] * tile_elements(problem.element_size())}}};
}

Schedule exchange_schedule(const Problem& /*problem*/, const Target& target,
                           const Strategy& strategy) {
  return {.threads = threads_for(target, strategy), .launches = {{.elements = strategy["block"]}}};
}

Family groups_family() {
  return {.name = "groups",
          .file = "join/families/groups.h",
          .runs_on = RunsOn::both,
          .knobs = {only_on_gpus(threads_knob()),
                    {.name = "tiles", .default_value = 1, .least = 1, .most = 64},
                    only_on_nvidia({.name = "prefetch", .most = 64}),
                    occupancy_knob()},
          .common_order = CommonOrder::always(),
          .schedule = groups_schedule};
}

Family exchange_family() {
  return {.name = "exchange",
          .file = "join/families/exchange.h",
          .runs_on = RunsOn::both,
          .knobs = {threads_knob()},
          .common_order = CommonOrder::always(),
          .schedule = exchange_schedule};
}

}  // namespace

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
    if (step == JoinStep::local) {
      operators.push_back({.name = "gather_scatter_vector", .fields = {"u", "v", "w"}});
    } else {
      operators.push_back({.name = std::string(name) + "_nodes", .step = step, .per_node = true});
    }
  }
  operators.push_back(
      {.name = "unpack_copy", .action = JoinAction::copy, .step = JoinStep::unpack});
  Kind kind{.groups = {{groups_family()}, {exchange_family()}}};
  for (const JoinOperator& op : operators) {
    const auto make_problem = [op](int lx, const ProblemSpec& spec) {
      return std::make_shared<const JoinProblem>(op, lx, spec);
    };
    kind.operators.push_back({.name = op.name,
                              .takes_numbering = true,
                              .serves_any_dim = true,
                              .make_problem = make_problem});
  }
  return kind;
}

}  // namespace semtune::core
