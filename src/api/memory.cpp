#include "api/boundary.hpp"

using namespace semtune::core;

namespace {

const Device& device_of(const semtune_plan* plan) { return required(plan, "plan")->plan.device(); }

void wait_for(const Device& device, void* stream) {
  device.synchronize(stream);
  if (device.info().target.is_gpu()) FaultFlag::throw_if_any_is_raised();
}

void copy(const semtune_plan* plan, void* to, const void* from, size_t bytes, Direction direction) {
  const Device& device = device_of(plan);
  if (bytes == 0) return;
  // A GPU's runtime checks this itself.
  const void* const on_device = direction == Direction::to_device ? to : from;
  if (!device.info().target.is_gpu() && device.bytes_from(on_device).value_or(bytes) < bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "a copy of {} bytes would pass the end of its allocation", bytes);
  device.copy(required(to, "the destination"), required(from, "the source"), bytes, direction,
              nullptr);
  wait_for(device, nullptr);
}

}  // namespace

semtune_status semtune_allocate(const semtune_plan* plan, size_t bytes, void** memory) {
  return guarded([&] {
    const Device& device = device_of(plan);
    required(memory, "memory");
    *memory = bytes > 0 ? device.allocate(bytes) : nullptr;
  });
}

semtune_status semtune_free(const semtune_plan* plan, void* memory) {
  return guarded([&] {
    const Device& device = device_of(plan);
    if (memory != nullptr) device.free(memory);
  });
}

semtune_status semtune_copy_to_device(const semtune_plan* plan, void* device, const void* host,
                                      size_t bytes) {
  return guarded([&] { copy(plan, device, host, bytes, Direction::to_device); });
}

semtune_status semtune_copy_to_host(const semtune_plan* plan, void* host, const void* device,
                                    size_t bytes) {
  return guarded([&] { copy(plan, host, device, bytes, Direction::to_host); });
}

semtune_status semtune_synchronize(const semtune_plan* plan, void* stream) {
  return guarded([&] { wait_for(device_of(plan), stream); });
}
