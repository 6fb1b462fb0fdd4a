#include <algorithm>

#include "space/vector_knobs.hpp"

namespace semtune::core {
namespace {

LaunchShape shape(const Problem& problem, const Target& target, const Strategy& strategy) {
  const int block = strategy["block"];
  const int run = std::min({strategy["values"], problem.cluster, 16 / problem.real_bytes()});
  if (block * run < problem.cluster) fail(SEMTUNE_BAD_PIN, "the block is narrower than a cluster");
  const int lanes = strategy["combine"] == 0 ? target.wave_size : 1;
  const bool shared = target.is_gpu() && problem.cluster / run > lanes;
  return {.threads = threads_for(target, strategy),
          .elements_per_block = block * strategy["values"],
          .shared_bytes = shared ? block * problem.real_bytes() : 0};
}

std::vector<Strategy> proposals(const Problem& /*problem*/, const Target& target,
                                bool /*exhaustive*/) {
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

}  // namespace

Family cluster_family() {
  return {.name = "cluster",
          .kind = Kind::cluster,
          .habitat = Habitat::both,
          .knobs = {block_knob(),
                    {.name = "values", .fallback = 1, .least = 1, .most = 64, .power_of_two = true},
                    combine_knob()},
          .shape = shape,
          .proposals = proposals};
}

}  // namespace semtune::core
