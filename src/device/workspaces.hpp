#pragma once

#include <functional>
#include <memory>
#include <span>

#include "device/device.hpp"

namespace semtune::core {

// Lends each call of a plan a workspace of zeros that no call beside it has. A kernel leaves its
// workspace as it found it, so each is zeroed only once. It must not outlive the device.
class Workspaces : public Resource {
 public:
  using Launches = std::function<void(void* workspace)>;

  // `results` has the addresses of the outputs that come from it. Several threads may call this.
  virtual void lend(void* stream, std::span<void* const> results, const Launches& launches) = 0;
};

std::unique_ptr<Workspaces> make_workspaces(const Device& device, std::size_t bytes);

// The same for memory as large as a call's arrays, whose contents do not matter. It keeps fewer.
std::unique_ptr<Workspaces> make_large_workspaces(const Device& device, std::size_t bytes);

}  // namespace semtune::core
