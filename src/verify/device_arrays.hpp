#pragma once

#include <cstdint>
#include <memory>
#include <optional>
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

  // Only a ceiling has a count of its own.
  void launch(const Kernel& kernel, std::optional<std::int64_t> count = std::nullopt);
  void run_once(const Kernel& kernel);

  // What one call must read and write.
  [[nodiscard]] std::int64_t bytes_moved() const;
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

  [[nodiscard]] Buffer make_buffer(const ArraySpec& array, bool misaligned) const;
  void add_list(const VectorList& list, TestSize size);
  void fill_values(char* values, const ArraySpec& array, std::string_view contents);
  void fill(const Buffer& buffer, const ArraySpec& array, std::string_view contents, int copies);
  void reset(std::size_t array, int copies);
  // Runs the kernel, and appends the bytes of each output. Returns what it has done besides, if
  // anything.
  std::string run_and_fetch(const Kernel& kernel, std::vector<std::string>& outputs);

  const Device& device_;
  std::unique_ptr<TestData> data_for_size_;
  const TestData& data_;
  Signature signature_;
  Arrangement arrangement_;
  PlanArrays tables_;
  int copies_;
  int turn_ = 0;
  std::unique_ptr<Queue> queue_;
  std::vector<Buffer> buffers_;
  std::vector<Buffer> listed_vectors_;
  Allocation unsummed_{nullptr, {nullptr}};
};

// The most memory that one copy of the arrays takes.
std::int64_t array_set_bytes(const Signature& signature, TestSize size);

}  // namespace semtune::core
