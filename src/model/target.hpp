#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/keywords.hpp"

namespace semtune::core {

// Describes a bare processor. This is all that sources and candidates may depend on, so that a
// login node builds exactly what the GPU will ask for.
struct Target {
  Backend backend = Backend::cpu;
  std::string arch;
  int wave_size = 0;  // on the CPU, the 32-bit lanes of a vector
  int max_shared_bytes = 0;
  int max_resident_waves = 0;  // on one compute unit, which has four SIMDs
  int registers_per_lane = 0;  // of one SIMD, shared by its resident waves
  int register_granule = 8;    // a wave's registers are rounded up to a multiple of this
  int unit_shared_bytes = 0;   // on one compute unit, which on RDNA is a workgroup processor
  int max_resident_blocks = 0;
  bool matrix_f64 = false;
  bool matrix_f32 = false;
  bool packed_f32 = false;

  [[nodiscard]] bool is_gpu() const { return backend != Backend::cpu; }
};

// Takes a name such as gfx90a, gfx90a:xnack-, sm_90 or x86-64-v3.
Target target_named(std::string_view name);

// Describes one device.
struct DeviceInfo {
  Target target;
  std::string target_id;  // with its features
  std::string model;
  int compute_units = 0;  // on the CPU, threads
  int runtime_version = 0;
  std::int64_t last_level_cache_bytes = 0;
  bool shares_host_memory = false;  // an APU
  int ordinal = 0;                  // the runtime's number for it
  std::string location;             // tells it from the host's other devices
  std::string runtime_library;      // the compiler has to match it
};

}  // namespace semtune::core
