// What the GPU families have in common.
#pragma once

#include <vector>

#include "kinds/registry.hpp"

namespace semtune::core {

constexpr int max_block_threads = 1024;

Knob chunk_knob();
Knob occupancy_knob();
Knob address_knob();
Knob once_knob();

// These mark a knob as one that does nothing on the other back ends.
Knob only_on_nvidia(Knob knob);
Knob only_on_amd(Knob knob);
Knob only_on_gpus(Knob knob);

// On AMD, the first `strongest` strategies are followed by their copies with non-temporal stores,
// and then with non-temporal loads too, as far as the family has those knobs. Nothing shows which
// way is faster there, and loads can lose on arrays that fit a cache.
std::vector<Strategy> with_cache_hints(std::vector<Strategy> list, std::size_t strongest,
                                       const Target& target);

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
