#pragma once

#include <cstdint>
#include <string>

#include "device/device.hpp"
#include "kinds/element/tensor.hpp"

namespace semtune::neko {

// Keeps a copy of one of Neko's small arrays, which may lie in the device's memory or, on an APU,
// in the host's. Neko may free the array and put another at its address, and this can tell.
class MatrixCopy {
 public:
  // Waits for the stream. A null pointer gives an empty copy.
  MatrixCopy(const core::Device& device, const void* memory, std::size_t bytes, void* stream);

  // Whether the address still holds this array. It does not wait for the device.
  [[nodiscard]] bool is_current(const core::Device& device) const;

  [[nodiscard]] core::Values values(core::Precision precision) const;

 private:
  const void* memory_;
  std::uint64_t allocation_ = 0;  // 0 for memory that the runtime has not allocated
  bool on_host_ = false;
  std::string bytes_;
};

// Whether two matrices are the same but for the last digits, which Neko's iteration for its nodes
// stops short of.
bool agree(const core::Values& a, const core::Values& b, core::Precision precision);

}  // namespace semtune::neko
