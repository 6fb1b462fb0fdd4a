#pragma once

#include <cstdint>
#include <string>

#include "device/device.hpp"

namespace semtune::neko {

// Keeps a copy of one of Neko's small arrays, which may lie in the device's memory or, on an APU,
// in the host's. Neko may free the array and put another at its address, and this can tell.
class MatrixCopy {
 public:
  // Waits for the stream. A null pointer gives an empty copy.
  MatrixCopy(const core::Device& device, const void* memory, std::size_t bytes, void* stream);

  // Whether the address still holds this array. It does not wait for the device.
  [[nodiscard]] bool is_current(const core::Device& device) const;

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  const void* memory_;
  std::uint64_t allocation_ = 0;  // 0 for memory that the runtime has not allocated
  bool on_host_ = false;
  std::string bytes_;
};

}  // namespace semtune::neko
