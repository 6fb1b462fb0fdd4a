#pragma once

#include <semtune/semtune.hpp>

namespace semtune::adapter {

// Owns device memory that grows to the largest size that has been asked for.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(Device device) : device_(std::move(device)) {}

  // When it grows, its contents are replaced by zeros.
  void* with_room_for(std::size_t bytes, void* stream) {
    if (bytes <= bytes_) return memory_.get();
    device_.synchronize(stream);
    memory_.reset();
    memory_ = device_.allocate(bytes);
    bytes_ = bytes;
    device_.fill(memory_.get(), 0, bytes, stream);
    return memory_.get();
  }

 private:
  Device device_;
  std::shared_ptr<void> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace semtune::adapter
