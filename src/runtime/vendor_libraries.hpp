// Where the vendors' libraries are looked for.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "model/keywords.hpp"
#include "runtime/shared_library.hpp"

namespace semtune::core {

// The HIP runtime or the CUDA driver, if the process has loaded it or a variable names it.
std::optional<SharedLibrary> runtime_in_use(Backend backend);

// The HIP runtime of AMD's wheels, among the Python packages that this process uses.
std::optional<SharedLibrary> hip_among_packages();

// The one in use, or else one that is installed, or else that of the wheels. Throws if that one
// cannot be loaded.
std::optional<SharedLibrary> find_runtime(Backend backend);

// The hipRTC of the same ROCm as `runtime`, which may be empty. Throws if there is none.
SharedLibrary find_hiprtc(const std::string& runtime);

// An NVRTC whose output this driver loads; any for version 0. A toolkit's comes first. If there is
// none that suits, NVIDIA's wheels are searched, among the Python packages of the process `caller`.
// Returns one that does not suit sooner than none, and throws if there is none.
SharedLibrary find_nvrtc(int driver_version, int caller = 0,
                         const std::function<bool(const SharedLibrary&)>& suits = {});

}  // namespace semtune::core
