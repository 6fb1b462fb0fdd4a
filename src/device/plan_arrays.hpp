#pragma once

#include <string>
#include <vector>

#include "device/allocation.hpp"

namespace semtune::core {

// Keeps the arrays that a plan owns, such as index tables, in the device's memory. It must not
// outlive the device.
class PlanArrays {
 public:
  PlanArrays(const Device& device, const std::vector<std::string>& contents);

  [[nodiscard]] const std::vector<Allocation>& allocations() const { return allocations_; }

 private:
  std::vector<Allocation> allocations_;
};

}  // namespace semtune::core
