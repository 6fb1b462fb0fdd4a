#pragma once

#include <memory>

#include "device/device.hpp"

namespace semtune::core {

// Frees memory on the device that it came from.
struct FreeOn {
  const Device* device;
  void operator()(char* memory) const noexcept try {
    device->free(memory);
  } catch (const std::exception&) {
    return;  // the device has failed, and the error that says so is on its way up
  }
};

// It must not outlive its device.
using Allocation = std::unique_ptr<char, FreeOn>;

inline Allocation allocate_on(const Device& device, std::size_t bytes) {
  return {static_cast<char*>(device.allocate(bytes)), {&device}};
}

}  // namespace semtune::core
