#include "device/plan_arrays.hpp"

namespace semtune::core {

PlanArrays::PlanArrays(const Device& device, const std::vector<std::string>& contents) {
  upload(device, {contents.begin(), contents.end()});
}

PlanArrays::PlanArrays(const Device& device, const std::vector<IndexTable>& tables) {
  std::vector<std::string_view> contents;
  for (const IndexTable& table : tables) {
    if (device.info().target.is_gpu()) {
      contents.push_back(table.bytes());
    } else {
      pointers_.push_back(shared_.emplace_back(table).begin());
    }
  }
  upload(device, contents);
}

void PlanArrays::upload(const Device& device, const std::vector<std::string_view>& contents) {
  if (contents.empty()) return;
  // The null stream would spoil a capture that the caller has under way.
  const std::unique_ptr<Queue> queue = device.make_queue();
  for (const std::string_view bytes : contents) {
    allocations_.push_back(allocate_on(device, std::max<std::size_t>(1, bytes.size())));
    pointers_.push_back(allocations_.back().get());
    if (bytes.empty()) continue;
    device.copy(allocations_.back().get(), bytes.data(), bytes.size(), Direction::to_device,
                queue->stream());
  }
  device.synchronize(queue->stream());
}

}  // namespace semtune::core
