// What the GPU families have in common.
#pragma once

#include <vector>

#include "kinds/registry.hpp"

namespace semtune::core {

constexpr int max_block_threads = 1024;

Knob chunk_knob();
Knob occupancy_knob();
Knob address_knob();

// Throws SEMTUNE_BAD_PIN if the block, or its launch bound, does not fit.
void check_gpu_limits(const Target& target, const Strategy& strategy, const Schedule& schedule);

// Throws SEMTUNE_BAD_PIN if `packed` is set where the chip has no such arithmetic.
void check_packed(const Problem& problem, const Target& target, const Strategy& strategy);
bool can_pack(const Problem& problem, const Target& target);

// The launch bound that leaves each thread at least `registers`, and asks for no more blocks than
// shared memory holds.
int occupancy_for(const Target& target, const Schedule& schedule, int registers);

// The values of `address` that are worth a try: byte offsets only help AMD's scalar registers.
std::vector<int> address_forms(const Target& target);

}  // namespace semtune::core
