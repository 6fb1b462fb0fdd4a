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
  DeviceArrays(const Device& device, const Signature& signature, const TestData& data,
               TestSize size, int copies = 1);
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

    [[nodiscard]] char* values(int copy) const { return memory.get() + copy * stride + lead; }
  };

  [[nodiscard]] Buffer make_buffer(const Array& array, bool misaligned) const;
  void add_list(const VectorList& list, TestSize size);
  void fill(const Buffer& buffer, const Array& array, std::string_view contents, int copies);
  void reset(std::size_t array, int copies);

  const Device& device_;
  std::unique_ptr<TestData> data_for_size_;
  const TestData& data_;
  Signature signature_;
  Arrangement arrangement_;
  int copies_;
  int turn_ = 0;
  std::unique_ptr<Queue> queue_;
  std::vector<Buffer> buffers_;
  std::vector<Buffer> listed_vectors_;
};

// The most memory that one copy of the arrays takes.
std::int64_t array_set_bytes(const Signature& signature, TestSize size);

// What one call must read and write.
std::int64_t bytes_moved(const Signature& signature, TestSize size);

}  // namespace semtune::core
