#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {
namespace clusters {

kernel::ClusterLayout layout_of(const VectorProblem& problem, const Target& target,
                                const Strategy& strategy) {
  return {strategy["block"], strategy["values"], problem.cluster,
          strategy["combine"] == 0 ? target.wave_size : 1, problem.real_bytes()};
}

Schedule schedule(const VectorProblem& problem, const Target& target, const Strategy& strategy) {
  const int values = target.is_gpu() ? layout_of(problem, target, strategy).values : 0;
  return {.threads = threads_for(target, strategy),
          .shared_bytes = values * problem.real_bytes(),
          .launches = {{.elements = strategy["block"] * strategy["values"]}}};
}

Refusal refuse_strategy(const VectorProblem& problem, const Target& target,
                        const Strategy& strategy) {
  if (strategy["block"] * layout_of(problem, target, strategy).run_length < problem.cluster)
    return "the block is narrower than a cluster";
  return refuse_block(problem, target, strategy);
}

}  // namespace clusters
}  // namespace

Family cluster_family() {
  return {.name = "cluster",
          .file = "vector/families/cluster.h",
          .runs_on = RunsOn::both,
          .knobs =
              {block_knob(),
               {.name = "values", .default_value = 1, .least = 1, .most = 64, .power_of_two = true},
               combine_knob()},
          .common_order = CommonOrder::always(),
          .schedule = on_own_problem(clusters::schedule),
          .refuse_strategy = on_own_problem(clusters::refuse_strategy)};
}

}  // namespace semtune::core
