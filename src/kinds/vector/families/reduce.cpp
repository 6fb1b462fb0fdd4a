#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {
namespace reductions {

Schedule schedule(const VectorProblem& /*problem*/, const Target& target,
                  const Strategy& strategy) {
  const bool gpu = target.is_gpu();
  std::vector<Launch> launches{
      {.elements = strategy["block"] * strategy["values"],
       .most_blocks = strategy["grid"] == 0 ? fixed_blocks : max_reduction_blocks,
       .most_blocks_per_unit = strategy["grid"]}};
  if (!gpu || strategy["launches"] == 2) launches.push_back(Launch::fixed(1));
  return {.threads = threads_for(target, strategy),
          .shared_bytes = gpu ? 8 * (strategy["block"] + 1) : 0,
          .launches = launches};
}

// Describes how a reduction's values are divided among blocks.
struct Grid {
  int block;
  int values;
  int blocks_per_unit;
};

std::vector<Grid> gpu_grids() {
  std::vector<Grid> grids;
  for (const int values : {8, 16, 4}) {
    for (const int block : {512, 1024, 256}) {
      for (const int threads_per_unit : {1024, 2048}) {
        grids.push_back(
            {.block = block, .values = values, .blocks_per_unit = threads_per_unit / block});
      }
    }
  }
  for (const int block : {128, 256, 512})
    grids.push_back({.block = block, .values = 32, .blocks_per_unit = 512 / block});
  for (const int block : {128, 256, 512})
    grids.push_back({.block = block, .values = 4, .blocks_per_unit = 1});
  return grids;
}

Strategy on_grid(const Grid& grid, std::map<std::string, int> knobs = {}) {
  knobs.insert({{"block", grid.block}, {"values", grid.values}, {"grid", grid.blocks_per_unit}});
  return make_strategy("reduce", knobs);
}

// A kernel that also writes does best with many short blocks, as a stream does.
std::vector<Grid> gpu_grids_for_writing() {
  std::vector<Grid> grids;
  for (const int values : {4, 2, 8}) {
    for (const int block : {512, 1024, 256}) {
      grids.push_back({.block = block, .values = values, .blocks_per_unit = 64});
      grids.push_back({.block = block, .values = values, .blocks_per_unit = 1024 / block});
    }
  }
  for (const int block : {512, 1024, 256})
    grids.push_back({.block = block, .values = 2, .blocks_per_unit = 2048 / block});
  return grids;
}

std::vector<Strategy> proposals(const VectorProblem& problem, const Target& target,
                                SearchScope scope) {
  std::vector<Strategy> list{make_strategy("reduce")};
  if (!target.is_gpu()) {
    // These have few enough running sums to stay in registers, and read long runs.
    for (const int block : {16, 8})
      list.push_back(on_grid({.block = block, .values = 1024, .blocks_per_unit = 1}));
    return list;
  }
  list.push_back(make_strategy("reduce", {{"launches", 2}}));
  const bool writes = problem.op.reductions() < std::ssize(problem.op.outputs);
  // A tie goes to the first. Short blocks lose less at the end of a long array than a race shows.
  if (writes)
    list.insert(list.begin(), on_grid({.block = 512, .values = 4, .blocks_per_unit = 64}));
  for (const int combine : {0, 1}) {
    for (const int launches : {1, 2}) {
      const std::map<std::string, int> ending{{"combine", combine}, {"launches", launches}};
      list.push_back(make_strategy("reduce", ending));
      if (!scope.exhaustive && (combine != 0 || launches != 1)) continue;
      for (const Grid& grid : writes ? gpu_grids_for_writing() : gpu_grids())
        list.push_back(on_grid(grid, ending));
    }
  }
  for (const int block : {512, 1024}) {
    const Grid grid{.block = block, .values = writes ? 2 : 8, .blocks_per_unit = writes ? 64 : 2};
    list.push_back(on_grid(grid, {{"launches", 2}}));
  }
  return with_cache_hints(list, 2, target);
}

}  // namespace reductions
}  // namespace

Family reduce_family() {
  return {
      .name = "reduce",
      .group = name_of(VectorForm::reduce),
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
      .knobs_left_off = platform_knobs(),
      .common_order = with_default_tree(),
      .schedule = on_own_problem(reductions::schedule),
      .proposals = on_own_problem(reductions::proposals)};
}

}  // namespace semtune::core
