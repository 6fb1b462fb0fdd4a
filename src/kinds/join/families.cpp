#include "kinds/join/families.hpp"

#include "kinds/gpu_limits.hpp"
#include "kinds/numbering/tables.hpp"

namespace semtune::core {
namespace {

Knob threads_knob() {
  return {.name = "block", .default_value = 128, .least = 1, .most = max_block_threads};
}

Schedule groups_schedule(const Problem& problem, const Target& target, const Strategy& strategy) {
  return {.threads = target.is_gpu() ? strategy["block"] : 1,
          .launches = {{.elements = strategy["tiles"] * tile_elements(problem.lx())}}};
}

std::vector<Strategy> groups_proposals(const Problem& /*problem*/, const Target& target,
                                       SearchScope /*scope*/) {
  std::vector<Strategy> list{make_strategy("groups")};
  if (!target.is_gpu()) return list;
  for (const int prefetch :
       target.backend == Backend::cuda ? std::vector{0, 1, 3, 9} : std::vector{0}) {
    for (const auto& [block, tiles] :
         {std::pair(128, 1), {256, 1}, {256, 2}, {512, 4}, {128, 2}, {256, 4}, {512, 2}, {64, 1}})
      list.push_back(
          make_strategy("groups", {{"block", block}, {"tiles", tiles}, {"prefetch", prefetch}}));
  }
  return list;
}

Schedule exchange_schedule(const Problem& /*problem*/, const Target& target,
                           const Strategy& strategy) {
  return {.threads = target.is_gpu() ? strategy["block"] : 1,
          .launches = {{.elements = strategy["block"]}}};
}

std::vector<Strategy> exchange_proposals(const Problem& /*problem*/, const Target& /*target*/,
                                         SearchScope /*scope*/) {
  return {make_strategy("exchange"), make_strategy("exchange", {{"block", 512}})};
}

}  // namespace

Family groups_family() {
  return {.name = "groups",
          .group = "groups",
          .file = "join/families/groups.h",
          .runs_on = RunsOn::both,
          .knobs = {only_on_gpus(threads_knob()),
                    {.name = "tiles", .default_value = 1, .least = 1, .most = 64},
                    only_on_nvidia({.name = "prefetch", .most = 64}),
                    occupancy_knob()},
          .knobs_left_off = {"address", "evict", "once", "pace", "wide"},
          .common_order = CommonOrder::always(),
          .schedule = groups_schedule,
          .proposals = groups_proposals};
}

Family exchange_family() {
  return {.name = "exchange",
          .group = "exchange",
          .file = "join/families/exchange.h",
          .runs_on = RunsOn::both,
          .knobs = {threads_knob()},
          .knobs_left_off = {"address", "evict", "occupancy", "once", "pace", "wide"},
          .common_order = CommonOrder::always(),
          .schedule = exchange_schedule,
          .proposals = exchange_proposals};
}

}  // namespace semtune::core
