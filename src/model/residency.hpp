// How many waves of a kernel one compute unit holds at a time. It is worked out from the chip's
// published sizes, with no device.
#pragma once

#include <string_view>

#include "model/schedule.hpp"
#include "model/target.hpp"

namespace semtune::core {

// Counts a kernel's registers: per thread, and per wave on AMD.
struct RegisterUse {
  int vector = 0;
  int scalar = 0;
};

// Gives the waves, and the resource that keeps another block out.
struct Residency {
  int waves = 0;
  std::string_view limit;  // wave_slots, shared_memory, registers, scalar_registers or block_slots
};

// The target must be a GPU.
Residency residency_of(const Target& target, const Schedule& schedule, RegisterUse registers);

// A launch bound counts waves per SIMD on AMD, and blocks per multiprocessor on NVIDIA.
constexpr int max_occupancy = 32;
int most_occupancy(const Target& target, const Schedule& schedule);
// Gives the bound that leaves each thread this many registers, and fits the shared memory.
int occupancy_for(const Target& target, const Schedule& schedule, int registers);

}  // namespace semtune::core
