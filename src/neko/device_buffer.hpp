#pragma once

#include "device/allocation.hpp"

namespace semtune::neko {

// Owns device memory that grows to the largest size that has been asked for.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(const core::Device& device) : device_(&device) {}

  // When it grows, its contents are replaced by zeros.
  void* with_room_for(std::size_t bytes, void* stream) {
    if (bytes <= bytes_) return memory_.get();
    device_->synchronize(stream);
    memory_.reset();
    memory_ = core::allocate_on(*device_, bytes);
    bytes_ = bytes;
    device_->fill(memory_.get(), 0, bytes, stream);
    return memory_.get();
  }

 private:
  const core::Device* device_;
  core::Allocation memory_;
  std::size_t bytes_ = 0;
};

}  // namespace semtune::neko
