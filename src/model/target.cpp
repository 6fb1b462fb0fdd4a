#include "model/target.hpp"

#include <algorithm>
#include <array>

namespace semtune::core {
namespace {

constexpr int kib = 1024;

bool is_one_of(const std::string& arch, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, arch) != names.end();
}

// The compiler has the list of processors; this has only what their families have in common.
Target amd_target(const std::string& arch) {
  const bool rdna = arch.starts_with("gfx1");
  const bool cdna2_on = is_one_of(arch, {"gfx90a", "gfx940", "gfx941", "gfx942", "gfx950"});
  Target target{.backend = Backend::hip,
                .arch = arch,
                .wave_size = 64,
                .max_shared_bytes = (arch == "gfx950" ? 160 : 64) * kib,
                .max_resident_waves = cdna2_on ? 32 : 40,
                .registers_per_lane = cdna2_on ? 512 : 256,
                .register_granule = cdna2_on ? 8 : 4,
                .unit_shared_bytes = (arch == "gfx950" ? 160 : 64) * kib,
                .max_resident_blocks = 16,
                .matrix_f64 = cdna2_on,
                .matrix_f32 = cdna2_on || arch == "gfx908",
                .packed_f32 = cdna2_on};
  if (rdna) {
    target.wave_size = 32;
    target.max_resident_waves = 64;
    const bool large_file =
        is_one_of(arch, {"gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201"});
    target.registers_per_lane = large_file ? 1536 : 1024;
    target.register_granule = large_file ? 24 : 16;
    target.unit_shared_bytes = 128 * kib;
    target.max_resident_blocks = 32;
  }
  return target;
}

Target nvidia_target(const std::string& arch, std::int64_t capability) {
  // Holds the limits of one compute capability.
  struct Limits {
    int capability, shared_kib, warps;
    int blocks = 32;
  };
  constexpr auto known =
      std::to_array<Limits>({{.capability = 60, .shared_kib = 48, .warps = 64},
                             {.capability = 70, .shared_kib = 96, .warps = 64},
                             {.capability = 75, .shared_kib = 64, .warps = 32, .blocks = 16},
                             {.capability = 80, .shared_kib = 163, .warps = 64},
                             {.capability = 86, .shared_kib = 99, .warps = 48, .blocks = 16},
                             {.capability = 87, .shared_kib = 163, .warps = 48, .blocks = 16},
                             {.capability = 89, .shared_kib = 99, .warps = 48, .blocks = 24},
                             {.capability = 90, .shared_kib = 227, .warps = 64},
                             {.capability = 100, .shared_kib = 227, .warps = 64},
                             {.capability = 103, .shared_kib = 227, .warps = 64},
                             {.capability = 120, .shared_kib = 99, .warps = 48, .blocks = 24},
                             {.capability = 121, .shared_kib = 99, .warps = 48, .blocks = 24}});
  const auto* found = std::ranges::find(known, capability, &Limits::capability);
  const Limits limits =
      found != known.end()
          ? *found
          : Limits{.shared_kib = 48, .warps = 32, .blocks = 16};  // what any chip has
  return {.backend = Backend::cuda,
          .arch = arch,
          .wave_size = 32,
          .max_shared_bytes = limits.shared_kib * kib,
          .max_resident_waves = limits.warps,
          .registers_per_lane = 512,
          .unit_shared_bytes = std::max(64, limits.shared_kib + (capability >= 80 ? 1 : 0)) * kib,
          .max_resident_blocks = limits.blocks,
          .matrix_f64 = capability >= 80};
}

}  // namespace

Target target_named(std::string_view name) {
  const std::string id = keyword_of(name);
  const std::string arch = id.substr(0, id.find(':'));
  if (arch.starts_with("gfx") && (arch.size() == 6 || arch.size() == 7) &&
      arch.find_first_not_of("0123456789abcdef", 3) == std::string::npos) {
    return amd_target(arch);
  }
  if (id.starts_with("sm_") && id.find_first_not_of("0123456789", 3) == std::string::npos) {
    if (const auto capability = parse_integer(id.substr(3))) return nvidia_target(id, *capability);
  }
  if (id == "x86-64-v4") return {.arch = id, .wave_size = 16};
  if (id == "x86-64-v3") return {.arch = id, .wave_size = 8};
  if (is_one_of(id, {"x86-64", "aarch64", "generic"})) return {.arch = id, .wave_size = 4};
  fail(SEMTUNE_BAD_ARGUMENT,
       "unknown target '{}': name an AMD processor (gfx90a), an NVIDIA one (sm_90), or one of "
       "x86-64, x86-64-v3, x86-64-v4, aarch64",
       name);
}

}  // namespace semtune::core
