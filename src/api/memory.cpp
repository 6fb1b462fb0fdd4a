// Memory and streams, which a caller reaches through a plan or through a device.
#include <map>

#include "api/boundary.hpp"
#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

using namespace semtune::core;

// Stands behind the C handle of that name.
struct semtune_device {
  std::shared_ptr<const Device> device;
  std::string backend;
};

namespace {

const Device& device_of(const semtune_plan* plan) { return required(plan, "plan")->plan.device(); }
const Device& device_of(const semtune_device* handle) {
  return *required(handle, "device")->device;
}

// Keeps pinned memory, and the device that is to free it, since the caller's handle may go first.
struct PinnedMemory {
  std::shared_ptr<const Device> device;
  std::shared_ptr<void> memory;
};

// The caller holds the process's lock.
std::map<void*, PinnedMemory>& pinned_by_address() {
  static auto& all = *never_destroyed<std::map<void*, PinnedMemory>>();
  return all;
}

void* allocate_pinned(const std::shared_ptr<const Device>& device, size_t bytes) {
  const PinnedMemory pinned{device, device->allocate_on_host(bytes)};
  const ProcessLock lock;
  pinned_by_address()[pinned.memory.get()] = pinned;
  return pinned.memory.get();
}

void free_in_either_place(const Device& device, void* memory) {
  if (memory == nullptr) return;
  // Pinned memory is freed as this goes out of scope. That may wait for the device, so the lock is
  // not held for it.
  const auto pinned = [&] {
    const ProcessLock lock;
    return pinned_by_address().extract(memory);
  }();
  if (pinned.empty()) device.free(memory);
}

void wait_for(const Device& device, void* stream) {
  device.synchronize(stream);
  if (device.info().target.is_gpu()) FaultFlag::throw_if_any_is_raised();
}

// A GPU's runtime checks this itself.
void check_room(const Device& device, const void* memory, size_t bytes, const char* work) {
  if (!device.info().target.is_gpu() && device.bytes_from(memory).value_or(bytes) < bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "a {} of {} bytes would pass the end of its allocation", work,
         bytes);
}

void queue_copy(const Device& device, void* to, const void* from, size_t bytes, Direction direction,
                void* stream) {
  const auto [low, high] =
      std::minmax({reinterpret_cast<std::uintptr_t>(required(to, "the destination")),
                   reinterpret_cast<std::uintptr_t>(required(from, "the source"))});
  if (direction != Direction::to_host) check_room(device, to, bytes, "copy");
  if (direction != Direction::to_device) check_room(device, from, bytes, "copy");
  if (direction == Direction::on_device && high - low < bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "the source and the destination of a copy overlap");
  device.copy(to, from, bytes, direction, stream);
}

void copy_and_wait(const Device& device, void* to, const void* from, size_t bytes,
                   Direction direction) {
  if (bytes == 0) return;
  queue_copy(device, to, from, bytes, direction, nullptr);
  wait_for(device, nullptr);
}

Direction direction_numbered(int direction) {
  switch (direction) {
    case SEMTUNE_TO_DEVICE:
      return Direction::to_device;
    case SEMTUNE_TO_HOST:
      return Direction::to_host;
    case SEMTUNE_WITHIN_DEVICE:
      return Direction::on_device;
    default:
      fail(SEMTUNE_BAD_ARGUMENT, "direction is {}, which is no semtune_direction", direction);
  }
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
  return guarded([&] { free_in_either_place(device_of(plan), memory); });
}

semtune_status semtune_copy_to_device(const semtune_plan* plan, void* device, const void* host,
                                      size_t bytes) {
  return guarded(
      [&] { copy_and_wait(device_of(plan), device, host, bytes, Direction::to_device); });
}

semtune_status semtune_copy_to_host(const semtune_plan* plan, void* host, const void* device,
                                    size_t bytes) {
  return guarded([&] { copy_and_wait(device_of(plan), host, device, bytes, Direction::to_host); });
}

semtune_status semtune_synchronize(const semtune_plan* plan, void* stream) {
  return guarded([&] { wait_for(device_of(plan), stream); });
}

semtune_status semtune_device_open(const semtune_options* options, semtune_device** device) {
  return guarded([&] {
    required(device, "device");
    const std::shared_ptr<const Device> opened =
        open_device(options_of(options).resolve_only(option_named("backend")).backend);
    *device = new semtune_device{opened, name_of(opened->info().target.backend)};
  });
}

void semtune_device_destroy(semtune_device* device) { delete device; }

const char* semtune_device_backend(const semtune_device* device) {
  return device != nullptr ? device->backend.c_str() : nullptr;
}

int semtune_device_wave_size(const semtune_device* device) {
  return device != nullptr ? device->device->info().target.wave_size : 0;
}

semtune_status semtune_device_allocate(const semtune_device* device, size_t bytes, int place,
                                       void** memory) {
  return guarded([&] {
    required(device, "device");
    required(memory, "memory");
    if (place != SEMTUNE_ON_DEVICE && place != SEMTUNE_ON_HOST)
      fail(SEMTUNE_BAD_ARGUMENT, "place is {}, which is no semtune_place", place);
    if (bytes == 0) {
      *memory = nullptr;
    } else {
      *memory = place == SEMTUNE_ON_HOST ? allocate_pinned(device->device, bytes)
                                         : device->device->allocate(bytes);
    }
  });
}

semtune_status semtune_device_free(const semtune_device* device, void* memory) {
  return guarded([&] { free_in_either_place(device_of(device), memory); });
}

semtune_status semtune_device_copy(const semtune_device* device, void* to, const void* from,
                                   size_t bytes, int direction, void* stream) {
  return status_of([&] {
    const Device& on = device_of(device);
    const Direction way = direction_numbered(direction);
    if (bytes > 0) queue_copy(on, to, from, bytes, way, stream);
  });
}

semtune_status semtune_device_fill(const semtune_device* device, void* memory, int byte,
                                   size_t bytes, void* stream) {
  return status_of([&] {
    const Device& on = device_of(device);
    if (byte < 0 || byte > UINT8_MAX)
      fail(SEMTUNE_BAD_ARGUMENT, "byte is {}, but must be from 0 to 255", byte);
    if (bytes == 0) return;
    check_room(on, required(memory, "memory"), bytes, "fill");
    on.fill(memory, static_cast<std::uint8_t>(byte), bytes, stream);
  });
}

semtune_status semtune_device_synchronize(const semtune_device* device, void* stream) {
  return status_of([&] { wait_for(device_of(device), stream); });
}

uint64_t semtune_device_allocation_id(const semtune_device* device, const void* memory) {
  return device != nullptr ? device->device->allocation_id(memory) : 0;
}
