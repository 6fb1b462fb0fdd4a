// The vector families, and the knobs that they have in common.
#pragma once

#include "kinds/knobs.hpp"
#include "kinds/vector/problem.hpp"
#include "with_host/vector_layouts.h"

namespace semtune::core {

Family stream_family();
Family reduce_family();
Family cluster_family();
Family list_stream_family();
Family list_reduce_family();

// A block has whole waves on any chip. On the CPU a block is a unit of work, and may be smaller.
inline Knob block_knob() {
  return {.name = "block",
          .default_value = 256,
          .least = 4,
          .most = max_block_threads,
          .power_of_two = true};
}

// With grid=0 a reduction has this many blocks on any device, and so the same bits.
constexpr int fixed_blocks = 1024;
inline Knob grid_knob() { return {.name = "grid", .most = 64}; }

// Keeps the common order only with the default block, values and grid, which shape a sum's tree.
inline CommonOrder with_default_tree() {
  return CommonOrder::kept_if([](const Problem& /*problem*/, const Strategy& strategy) {
    const Strategy usual = make_strategy(strategy.family);
    return std::ranges::all_of(Words{"block", "values", "grid"},
                               [&](const auto& knob) { return strategy[knob] == usual[knob]; });
  });
}

inline Knob run_evict_knob() { return only_on_amd({.name = "evict"}); }

inline Knob combine_knob() {
  return only_on_gpus({.name = "combine", .keywords = {"lanes", "shared"}});
}

// A GPU thread holds its values in registers, and the cross-lane steps need full waves.
inline Refusal refuse_block(const Problem& /*problem*/, const Target& target,
                            const Strategy& strategy) {
  if (!target.is_gpu()) return {};
  if (strategy["block"] < target.wave_size)
    return fmt::format("block must be at least a wave ({})", target.wave_size);
  return strategy.knobs.contains("values") && strategy["values"] > 64
             ? "values can be at most 64 on a GPU"
             : "";
}

// Meets the aim `unit_threads`, which counts the threads of a grid for each compute unit.
inline bool fit_grid(const Problem& /*problem*/, const Target& /*target*/, Seed& seed) {
  if (const auto threads = seed.take("unit_threads"))
    seed.strategy.knobs["grid"] = std::min(grid_knob().most, *threads / seed.strategy["block"]);
  return true;
}

}  // namespace semtune::core
