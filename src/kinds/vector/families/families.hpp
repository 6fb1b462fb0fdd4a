// The vector families, and the knobs that they have in common.
#pragma once

#include "kinds/gpu_limits.hpp"
#include "kinds/vector/problem.hpp"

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

// The knobs of kernels/platform/, which a vector family leaves off unless it has them.
inline Words platform_knobs() { return {"address", "evict", "occupancy", "once", "pace", "wide"}; }

inline Knob run_evict_knob() { return only_on_amd({.name = "evict"}); }

inline Knob combine_knob() {
  return only_on_gpus({.name = "combine", .keywords = {"lanes", "shared"}});
}

// A GPU thread holds its values in registers, and the cross-lane steps need full waves.
inline int threads_for(const Target& target, const Strategy& strategy) {
  if (!target.is_gpu()) return 1;
  if (strategy["block"] < target.wave_size)
    fail(SEMTUNE_BAD_PIN, "block must be at least a wave ({})", target.wave_size);
  if (strategy.knobs.contains("values") && strategy["values"] > 64)
    fail(SEMTUNE_BAD_PIN, "values can be at most 64 on a GPU");
  return strategy["block"];
}

}  // namespace semtune::core
