// Turns Python's arrays into a launch of a user's kernel.
#pragma once

#include "python/launcher.hpp"

namespace semtune::python {

// Knows what arguments such a plan takes.
class KernelLauncher {
 public:
  KernelLauncher(Plan plan, std::vector<Slot> slots, Place place)
      : plan_(std::move(plan)), slots_(std::move(slots)), place_(std::move(place)) {}

  // There is an argument for each slot, and one that is on the host comes as its bytes.
  void launch(const std::vector<std::int64_t>& sizes, const nb::tuple& arguments,
              Stream stream) const;
  void synchronize(Stream stream) const { python::synchronize(plan_, place_, stream); }

 private:
  Plan plan_;
  std::vector<Slot> slots_;
  Place place_;
};

}  // namespace semtune::python
