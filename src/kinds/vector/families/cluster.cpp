#include <algorithm>

#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {
namespace clusters {

Schedule schedule(const VectorProblem& problem, const Target& target, const Strategy& strategy) {
  const int block = strategy["block"];
  const int run = std::min({strategy["values"], problem.cluster, 16 / problem.real_bytes()});
  if (block * run < problem.cluster) fail(SEMTUNE_BAD_PIN, "the block is narrower than a cluster");
  const int lanes = strategy["combine"] == 0 ? target.wave_size : 1;
  const bool shared = target.is_gpu() && problem.cluster / run > lanes;
  return {.threads = threads_for(target, strategy),
          .shared_bytes = shared ? block * problem.real_bytes() : 0,
          .launches = {{.elements = block * strategy["values"]}}};
}

std::vector<Strategy> proposals(const VectorProblem& /*problem*/, const Target& target,
                                SearchScope /*scope*/) {
  std::vector<Strategy> list{make_strategy("cluster")};
  if (!target.is_gpu()) return list;
  for (const int block : {256, 512}) {
    for (const int values : {4, 8, 2, 1}) {
      for (const int combine : {0, 1})
        list.push_back(
            make_strategy("cluster", {{"block", block}, {"values", values}, {"combine", combine}}));
    }
  }
  return list;
}

}  // namespace clusters
}  // namespace

Family cluster_family() {
  return {.name = "cluster",
          .group = name_of(VectorForm::cluster),
          .file = "vector/families/cluster.h",
          .runs_on = RunsOn::both,
          .knobs =
              {block_knob(),
               {.name = "values", .default_value = 1, .least = 1, .most = 64, .power_of_two = true},
               combine_knob()},
          .knobs_left_off = {"occupancy"},
          .common_order = CommonOrder::always(),
          .schedule = on_own_problem(clusters::schedule),
          .proposals = on_own_problem(clusters::proposals)};
}

}  // namespace semtune::core
