#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {
namespace lists {

// HIP counts a grid's threads in 32 bits.
constexpr int most_stream_blocks = 1 << 20;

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
  return {.threads = threads_for(target, strategy),
          .shared_bytes = target.is_gpu() ? 8 * kernel::sums_per_thread * strategy["block"] : 0,
          .launches = {{.elements = strategy["block"] * strategy["values"],
                        .most_blocks = strategy["grid"] == 0 ? fixed_blocks : max_list_blocks,
                        .most_blocks_per_unit = strategy["grid"]},
                       Launch::fixed(max_listed_vectors)}};
}

Refusal refuse_reduce(const Problem& problem, const Target& target, const Strategy& strategy) {
  if (strategy["block"] < kernel::list_team)
    return fmt::format("block must be at least {}", kernel::list_team);
  return refuse_block(problem, target, strategy);
}

}  // namespace lists
}  // namespace

Family list_stream_family() {
  return {.name = "list_stream",
          .file = "vector/families/list_stream.h",
          .runs_on = RunsOn::both,
          .knobs = lists::knobs(4),
          .common_order = CommonOrder::always(),
          .schedule = lists::stream_schedule,
          .refuse_strategy = refuse_block};
}

Family list_reduce_family() {
  Family family{.name = "list_reduce",
                .file = "vector/families/list_reduce.h",
                .runs_on = RunsOn::both,
                .knobs = lists::knobs(8),
                .common_order = with_default_tree(),
                .schedule = lists::reduce_schedule,
                .refuse_strategy = lists::refuse_reduce,
                .fit = fit_grid};
  family.knobs.push_back(grid_knob());
  return family;
}

}  // namespace semtune::core
