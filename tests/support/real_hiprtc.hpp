// Chooses a real hipRTC: the system's, or the ROCm 6 that SEMTUNE_TEST_HIPRTC_6 names.
#pragma once

#include "support/sandbox.hpp"

namespace semtune::test {

// These return false where there is no such compiler.
inline bool use_rocm_6(Sandbox& box) {
  box.share_binaries();
  const std::string library = core::environment("SEMTUNE_TEST_HIPRTC_6");
  box.set("SEMTUNE_HIPRTC_LIBRARY", library);
  return SEMTUNE_WITH_HIP != 0 && !library.empty();
}

inline bool use_compiler_for(Sandbox& box, const std::string& arch) {
  if (arch != "gfx908" && arch != "gfx90a" && arch != "gfx1030") return use_rocm_6(box);
  box.share_binaries();
  return SEMTUNE_WITH_HIP != 0;
}

}  // namespace semtune::test
