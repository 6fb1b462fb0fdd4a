#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "device/allocation.hpp"
#include "device/kernel.hpp"
#include "kinds/test_data.hpp"

namespace semtune::core {

// Holds test data for the library's kernels. It must not outlive the device or the test data.
class DeviceArrays final : public TestArrays {
 public:
  // Launches take turns among `copies` of every array, to keep them out of the last-level cache.
  DeviceArrays(const Device& device, const Signature& signature, const TestData& data,
               TestSize size, int copies = 1);
  DeviceArrays(const DeviceArrays&) = delete;
  DeviceArrays& operator=(const DeviceArrays&) = delete;
  ~DeviceArrays() override;

  Verdict check(const LoadedKernel& kernel) override;
  void launch(const LoadedKernel& kernel, std::optional<std::int64_t> count) override;

  [[nodiscard]] std::int64_t bytes_moved() const override;
  [[nodiscard]] Queue& queue() override { return *queue_; }
  [[nodiscard]] std::int64_t elements() const override { return arrangement_.elements(); }

 private:
  // Holds the copies of one array. Each is a guard zone, the array, and another guard zone.
  struct Buffer {
    Allocation memory;
    std::size_t lead;  // the first guard zone
    std::size_t bytes;
    std::size_t stride;

    [[nodiscard]] char* values(int copy) const { return memory.get() + copy * stride + lead; }
  };

  [[nodiscard]] PlanArrays make_tables() const;
  [[nodiscard]] Buffer make_buffer(const ArraySpec& array, bool misaligned) const;
  void fill_inputs(int copies);
  void fill_list(const VectorList& list, int copies);
  void fill_values(char* values, const ArraySpec& array, std::string_view contents);
  void fill(const Buffer& buffer, const ArraySpec& array, std::string_view contents, int copies);
  void reset(std::size_t array, int copies);
  // Runs the kernel, and appends the bytes of each output. Returns what it has done besides, if
  // anything.
  std::string run_and_fetch(const LoadedKernel& kernel, std::vector<std::string>& outputs);

  const Device& device_;
  std::unique_ptr<TestData> data_for_size_;
  const TestData& data_;
  Signature signature_;
  Arrangement arrangement_;
  PlanArrays tables_;
  int copies_;
  int turn_ = 0;
  // A kernel that has not passed may have written anywhere, and the next must not get the blame.
  bool may_be_spoilt_ = false;
  std::unique_ptr<Queue> queue_;
  std::vector<Buffer> buffers_;
  std::vector<Buffer> listed_vectors_;
  Allocation unsummed_{nullptr, {nullptr}};
};

// Gives the arrays that the test data makes, or else those above.
std::unique_ptr<TestArrays> make_test_arrays(const Device& device, const Signature& signature,
                                             const TestData& data, TestSize size, int copies = 1);

// The most memory that one copy of the arrays takes.
std::int64_t array_set_bytes(const Signature& signature, TestSize size);

}  // namespace semtune::core
