#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {
namespace lists {

// HIP counts a grid's threads in 32 bits.
constexpr int most_stream_blocks = 1 << 20;
// These are from kernels/vector/families/list_reduce.h.
constexpr int cluster_threads = 16;
constexpr int sums_per_thread = max_listed_vectors / cluster_threads;

std::vector<Knob> knobs(int values) {
  return {block_knob(),
          {.name = "values", .default_value = values, .least = 1, .most = 16, .power_of_two = true},
          only_on_gpus({.name = "vectors", .default_value = 1, .least = 1, .most = 8}),
          once_knob()};
}

Schedule stream_schedule(const Problem& /*problem*/, const Target& target,
                         const Strategy& strategy) {
  return {.threads = threads_for(target, strategy),
          .launches = {{.elements = strategy["block"] * strategy["values"],
                        .most_blocks = most_stream_blocks}}};
}

Schedule reduce_schedule(const Problem& /*problem*/, const Target& target,
                         const Strategy& strategy) {
  if (strategy["block"] < cluster_threads)
    fail(SEMTUNE_BAD_PIN, "block must be at least {}", cluster_threads);
  return {.threads = threads_for(target, strategy),
          .shared_bytes = target.is_gpu() ? 8 * sums_per_thread * strategy["block"] : 0,
          .launches = {{.elements = strategy["block"] * strategy["values"],
                        .most_blocks = strategy["grid"] == 0 ? fixed_blocks : max_list_blocks,
                        .most_blocks_per_unit = strategy["grid"]},
                       Launch::fixed(max_listed_vectors)}};
}

std::vector<Strategy> stream_proposals(const Problem& /*problem*/, const Target& target,
                                       SearchScope /*scope*/) {
  std::vector<Strategy> list{make_strategy("list_stream")};
  if (!target.is_gpu()) return {list[0], make_strategy("list_stream", {{"block", 64}})};
  for (const int block : {256, 512}) {
    for (const int values : {4, 2, 8}) {
      for (const int vectors : {2, 4, 1}) {
        list.push_back(make_strategy("list_stream",
                                     {{"block", block}, {"values", values}, {"vectors", vectors}}));
      }
    }
  }
  return with_cache_hints(list, 3, target);
}

std::vector<Strategy> reduce_proposals(const Problem& /*problem*/, const Target& target,
                                       SearchScope /*scope*/) {
  std::vector<Strategy> list{make_strategy("list_reduce")};
  if (!target.is_gpu())
    return {list[0], make_strategy("list_reduce", {{"block", 16}, {"values", 16}, {"grid", 1}})};
  list.push_back(make_strategy("list_reduce", {{"vectors", 2}}));
  for (const int values : {8, 4}) {
    for (const int vectors : {2, 1}) {
      for (const int block : {256, 512}) {
        for (const int threads_per_unit : {1024, 512, 4096}) {
          list.push_back(make_strategy("list_reduce", {{"block", block},
                                                       {"values", values},
                                                       {"vectors", vectors},
                                                       {"grid", threads_per_unit / block}}));
        }
      }
    }
  }
  return with_cache_hints(list, 3, target);
}

}  // namespace lists
}  // namespace

Family list_stream_family() {
  return {.name = "list_stream",
          .group = name_of(VectorForm::list_stream),
          .file = "vector/families/list_stream.h",
          .runs_on = RunsOn::both,
          .knobs = lists::knobs(4),
          .knobs_left_off = platform_knobs(),
          .common_order = CommonOrder::always(),
          .schedule = lists::stream_schedule,
          .proposals = lists::stream_proposals};
}

Family list_reduce_family() {
  Family family{.name = "list_reduce",
                .group = name_of(VectorForm::list_reduce),
                .file = "vector/families/list_reduce.h",
                .runs_on = RunsOn::both,
                .knobs = lists::knobs(8),
                .knobs_left_off = platform_knobs(),
                .common_order = with_default_tree(),
                .schedule = lists::reduce_schedule,
                .proposals = lists::reduce_proposals};
  family.knobs.push_back(grid_knob());
  family.knobs_left_off.emplace_back("combine");
  return family;
}

}  // namespace semtune::core
