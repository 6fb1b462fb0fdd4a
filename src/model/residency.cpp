#include "model/residency.hpp"

#include <algorithm>
#include <vector>

namespace semtune::core {
namespace {

constexpr int simds_per_unit = 4;

int rounded_up(int value, int granule) { return (value + granule - 1) / granule * granule; }

int shared_bytes_taken(const Target& target, const Schedule& schedule) {
  if (target.backend == Backend::hip)
    return rounded_up(schedule.shared_bytes, target.arch == "gfx950" ? 1280 : 512);
  // From sm_80 on, 1 KiB is set aside for each block.
  const int reserved = target.unit_shared_bytes - target.max_shared_bytes == 1024 ? 1024 : 0;
  return rounded_up(schedule.shared_bytes + reserved, reserved > 0 ? 128 : 256);
}

int waves_of(const Target& target, const Schedule& schedule) {
  return rounded_up(schedule.threads, target.wave_size) / target.wave_size;
}

int occupancy_with(int waves, const Target& target, const Schedule& schedule) {
  if (target.backend == Backend::hip) return rounded_up(waves, simds_per_unit) / simds_per_unit;
  return std::min(max_occupancy, waves / waves_of(target, schedule));
}

}  // namespace

int most_occupancy(const Target& target, const Schedule& schedule) {
  return occupancy_with(target.max_resident_waves, target, schedule);
}

int occupancy_for(const Target& target, const Schedule& schedule, int registers) {
  const int waves = residency_of(target, schedule, {.vector = registers}).waves;
  return std::max(1, occupancy_with(waves, target, schedule));
}

Residency residency_of(const Target& target, const Schedule& schedule, RegisterUse registers) {
  const int block_waves = waves_of(target, schedule);
  std::vector<Residency> limits;
  const auto allows_waves = [&](std::string_view limit, int waves) {
    limits.push_back({.waves = waves / block_waves * block_waves, .limit = limit});
  };
  allows_waves("wave_slots", target.max_resident_waves);
  if (const int taken = shared_bytes_taken(target, schedule); taken > 0)
    allows_waves("shared_memory", target.unit_shared_bytes / taken * block_waves);
  const int allocated = rounded_up(std::max(1, registers.vector), target.register_granule);
  allows_waves("registers", target.registers_per_lane / allocated * simds_per_unit);
  const bool amd = target.backend == Backend::hip;
  // Only gfx9 shares a SIMD's scalar registers among its waves.
  constexpr int scalar_registers_per_simd = 800;
  if (amd && target.wave_size == 64 && registers.scalar > 0)
    allows_waves("scalar_registers", scalar_registers_per_simd / registers.scalar * simds_per_unit);
  // On AMD it is the barriers that run out, and a block of one wave needs none.
  if (!amd || block_waves > 1)
    allows_waves("block_slots", target.max_resident_blocks * block_waves);
  return std::ranges::min(limits, {}, &Residency::waves);
}

}  // namespace semtune::core
