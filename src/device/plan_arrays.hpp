#pragma once

#include <string>
#include <vector>

#include "device/allocation.hpp"
#include "support/index_table.hpp"

namespace semtune::core {

// Keeps the arrays that a plan owns, such as index tables, in the device's memory. It must not
// outlive the device.
class PlanArrays {
 public:
  PlanArrays(const Device& device, const std::vector<std::string>& contents);
  // The CPU reads the tables where they are.
  PlanArrays(const Device& device, const std::vector<IndexTable>& tables);

  [[nodiscard]] const std::vector<void*>& pointers() const { return pointers_; }

 private:
  void upload(const Device& device, const std::vector<std::string_view>& contents);

  std::vector<Allocation> allocations_;
  std::vector<IndexTable> shared_;
  std::vector<void*> pointers_;
};

}  // namespace semtune::core
