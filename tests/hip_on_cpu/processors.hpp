// The chips that the stand-ins play. Kept apart from the library's own table, which they check.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace hip_on_cpu {

struct Processor {
  std::string_view name;
  int wave_size;
  int lds_bytes;
  bool mfma_f32, mfma_f64;
};

// Null for an unknown one. Features after a colon are ignored.
inline const Processor* processor_named(std::string_view id) {
  static constexpr auto all = std::to_array<Processor>({{"gfx908", 64, 65536, true, false},
                                                        {"gfx90a", 64, 65536, true, true},
                                                        {"gfx942", 64, 65536, true, true},
                                                        {"gfx950", 64, 163840, true, true},
                                                        {"gfx1030", 32, 65536, false, false},
                                                        {"gfx1100", 32, 65536, false, false}});
  const auto* found = std::ranges::find(all, id.substr(0, id.find(':')), &Processor::name);
  return found != all.end() ? found : nullptr;
}

}  // namespace hip_on_cpu
