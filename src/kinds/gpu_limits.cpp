#include "kinds/gpu_limits.hpp"

#include <algorithm>

namespace semtune::core {
namespace {

constexpr int simds = 4;
constexpr int max_resident_blocks = 32;

int waves_of(const Target& target, const Schedule& schedule) {
  return (schedule.threads + target.wave_size - 1) / target.wave_size;
}

// The bound counts waves per SIMD on AMD, and blocks per multiprocessor on NVIDIA.
int most_occupancy(const Target& target, const Schedule& schedule) {
  if (target.backend == Backend::hip) return target.max_resident_waves / simds;
  return std::min(max_resident_blocks, target.max_resident_waves / waves_of(target, schedule));
}

}  // namespace

Knob chunk_knob() {
  return {.name = "chunk", .default_value = 256, .least = 1, .most = max_block_threads};
}
Knob occupancy_knob() { return only_on_gpus({.name = "occupancy", .most = max_resident_blocks}); }
Knob address_knob() { return only_on_gpus({.name = "address", .keywords = {"index", "offset"}}); }
Knob once_knob() { return only_on_amd({.name = "once"}); }

Knob only_on_nvidia(Knob knob) {
  knob.no_effect_on = {Backend::hip, Backend::cpu};
  return knob;
}

Knob only_on_amd(Knob knob) {
  knob.no_effect_on = {Backend::cuda, Backend::cpu};
  return knob;
}

Knob only_on_gpus(Knob knob) {
  knob.no_effect_on = {Backend::cpu};
  return knob;
}

std::vector<Strategy> with_cache_hints(std::vector<Strategy> list, std::size_t strongest,
                                       const Target& target) {
  if (target.backend != Backend::hip) return list;
  auto end = list.begin() + static_cast<std::ptrdiff_t>(std::min(strongest, list.size()));
  std::vector<Strategy> copies(list.begin(), end);
  for (const char* knob : {"evict", "once"}) {
    if (copies.empty() || !copies.front().knobs.contains(knob)) continue;
    for (Strategy& copy : copies) copy.knobs[knob] = 1;
    end = list.insert(end, copies.begin(), copies.end()) + std::ssize(copies);
  }
  return list;
}

void check_gpu_limits(const Target& target, const Strategy& strategy, const Schedule& schedule) {
  if (schedule.threads > max_block_threads) {
    fail(SEMTUNE_BAD_PIN, "a block would have {} threads, and the limit is {}", schedule.threads,
         max_block_threads);
  }
  if (schedule.shared_bytes > target.max_shared_bytes) {
    fail(SEMTUNE_BAD_PIN, "a block would need {} bytes of shared memory, and the limit is {}",
         schedule.shared_bytes, target.max_shared_bytes);
  }
  if (strategy.knobs.contains("occupancy") &&
      strategy["occupancy"] > most_occupancy(target, schedule)) {
    fail(SEMTUNE_BAD_PIN, "occupancy can be from 0 to {} for this block",
         most_occupancy(target, schedule));
  }
}

bool can_pack(const Problem& problem, const Target& target) {
  return target.packed_f32 && problem.precision == Precision::f32;
}

void check_packed(const Problem& problem, const Target& target, const Strategy& strategy) {
  if (strategy["packed"] == 1 && !can_pack(problem, target)) {
    fail(SEMTUNE_BAD_PIN, "packed=1 needs f32, and gfx90a, gfx942 or gfx950");
  }
}

int occupancy_for(const Target& target, const Schedule& schedule, int registers) {
  const int waves = waves_of(target, schedule);
  const int waves_per_simd = target.registers_per_lane / registers;
  // NVIDIA sets 1 KiB aside for each block, on top of what one block may have.
  const int reserved = target.backend == Backend::cuda ? 1024 : 0;
  const int blocks =
      (target.max_shared_bytes + reserved) / std::max(1, schedule.shared_bytes + reserved);
  const int wanted = target.backend == Backend::hip
                         ? std::min(waves_per_simd, (blocks * waves + simds - 1) / simds)
                         : std::min(waves_per_simd * simds / waves, blocks);
  return std::max(1, std::min(wanted, most_occupancy(target, schedule)));
}

std::vector<int> address_forms(const Target& target) {
  return target.backend == Backend::hip ? std::vector{1, 0} : std::vector{0};
}

}  // namespace semtune::core
