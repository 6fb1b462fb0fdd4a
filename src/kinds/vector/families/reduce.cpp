#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {

Schedule reduce_schedule(const Problem& /*problem*/, const Target& target,
                         const Strategy& strategy) {
  const bool gpu = target.is_gpu();
  std::vector<Launch> launches{
      {.elements = strategy["block"] * strategy["values"],
       .most_blocks = strategy["grid"] == 0 ? fixed_blocks : max_reduction_blocks,
       .most_blocks_per_unit = strategy["grid"]}};
  if (!gpu || strategy["launches"] == 2) launches.push_back(Launch::fixed(1));
  return {.threads = threads_for(target, strategy),
          .shared_bytes = gpu ? 8 * kernel::reduce_doubles(strategy["block"]) : 0,
          .launches = launches};
}

}  // namespace

Family reduce_family() {
  return {
      .name = "reduce",
      .file = "vector/families/reduce.h",
      .runs_on = RunsOn::both,
      .knobs =
          {block_knob(),
           {.name = "values", .default_value = 8, .least = 1, .most = 1024, .power_of_two = true},
           grid_knob(),
           combine_knob(),
           only_on_gpus({.name = "launches", .default_value = 1, .least = 1, .most = 2}),
           run_evict_knob(),
           once_knob()},
      .common_order = with_default_tree(),
      .schedule = reduce_schedule,
      .refuse_strategy = refuse_block,
      .fit = fit_grid};
}

}  // namespace semtune::core
