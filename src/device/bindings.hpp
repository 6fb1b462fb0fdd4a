#pragma once

#include <memory>

#include "device/device.hpp"
#include "runtime/shared_library.hpp"

namespace semtune::core {

// These return null if the runtime has no device. Any other failure throws.
std::unique_ptr<Device> open_hip(const SharedLibrary& runtime);
std::unique_ptr<Device> open_cuda(const SharedLibrary& driver);

std::unique_ptr<Device> open_cpu();

}  // namespace semtune::core
