#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "device/allocation.hpp"
#include "device/kernel.hpp"
#include "kinds/test_data.hpp"

namespace semtune::core {

// Owns device arrays that hold test data of one size, and runs kernels on them, so that the
// caller's arrays are never used. It must not outlive the device or the test data.
class DeviceArrays {
 public:
  // Launches take turns among `copies` of every array, to keep them out of the last-level cache.
  DeviceArrays(const Device& device, Signature signature, const TestData& data, TestSize size,
               int copies = 1);
  DeviceArrays(const DeviceArrays&) = delete;
  DeviceArrays& operator=(const DeviceArrays&) = delete;
  ~DeviceArrays();

  // Runs the kernel once, on outputs that are filled with NaN and lie between guard zones.
  Verdict check(const Kernel& kernel);

  void launch(const Kernel& kernel, std::int64_t count);
  void run_once(const Kernel& kernel);

  [[nodiscard]] Queue& queue() { return *queue_; }
  [[nodiscard]] std::int64_t elements() const { return arrangement_.elements(); }

 private:
  // Holds the copies of one array. Each is a guard zone, the array, and another guard zone.
  struct Buffer {
    Allocation memory;
    std::size_t lead;  // the first guard zone
    std::size_t bytes;
    std::size_t stride;
  };

  void reset(std::size_t array, int copies);
  void fill_with_test_data(std::size_t array);

  const Device& device_;
  const TestData& data_;
  Signature signature_;
  Arrangement arrangement_;
  int copies_;
  int turn_ = 0;
  std::unique_ptr<Queue> queue_;
  std::vector<Buffer> buffers_;
};

// The most memory that one copy of the arrays takes.
std::int64_t array_set_bytes(const Signature& signature, std::int64_t elements);

}  // namespace semtune::core
