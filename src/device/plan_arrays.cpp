#include "device/plan_arrays.hpp"

namespace semtune::core {

PlanArrays::PlanArrays(const Device& device, const std::vector<std::string>& contents) {
  if (contents.empty()) return;
  // The null stream would spoil a capture that the caller has under way.
  const std::unique_ptr<Queue> queue = device.make_queue();
  for (const std::string& bytes : contents) {
    allocations_.push_back(allocate_on(device, std::max<std::size_t>(1, bytes.size())));
    if (bytes.empty()) continue;
    device.copy(allocations_.back().get(), bytes.data(), bytes.size(), Direction::to_device,
                queue->stream());
  }
  device.synchronize(queue->stream());
}

}  // namespace semtune::core
