#pragma once

#include "device/allocation.hpp"
#include "kinds/raw/test_case.hpp"

namespace semtune::core {

// This takes in the overrun of the largest block, with a wide tile.
constexpr std::size_t raw_guard_bytes = std::size_t{256} << 10U;

// Owns device arrays that hold a test case, and runs a user's kernel on them. It must not outlive
// the device or the case.
class RawArrays final : public TestArrays {
 public:
  // Launches take turns among `copies` of every array, to keep them out of the last-level cache.
  RawArrays(const Device& device, const RawCase& test, int copies);
  RawArrays(const RawArrays&) = delete;
  RawArrays& operator=(const RawArrays&) = delete;
  ~RawArrays() override;

  // A kernel whose rules do not allow these sizes passes.
  Verdict check(const LoadedKernel& kernel) override;
  // Runs a reference, and gives its outputs. Throws if it writes where it should not.
  Words outputs_of(const LoadedKernel& kernel, const std::string& name);

  void launch(const LoadedKernel& kernel, std::optional<std::int64_t> count) override;
  [[nodiscard]] bool needs_restoring() const override;
  void restore() override;

  [[nodiscard]] std::int64_t bytes_moved() const override;
  [[nodiscard]] Queue& queue() override { return *queue_; }
  [[nodiscard]] std::int64_t elements() const override { return 1; }

 private:
  // Holds the copies of one array. Each is a guard zone, the array, and another guard zone.
  struct Buffer {
    std::size_t argument;
    std::size_t stride;
    Allocation memory;
    Allocation original;  // the first values of an array that is changed in place
    std::string guard;    // the bytes after the array, which start with those before it
  };
  using OutputReader = std::function<void(std::size_t argument, std::string_view values)>;

  void upload(const Buffer& buffer, int copies);
  // Says where the kernel has written that it should not, if anywhere.
  std::string run_and_read(const LoadedKernel& kernel, const OutputReader& read);

  const Device& device_;
  const RawCase& test_;
  int copies_;
  int turn_ = 0;
  std::unique_ptr<Queue> queue_;
  std::vector<Buffer> buffers_;
  std::shared_ptr<void> on_host_;  // it has room for the largest buffer, once one is read
};

}  // namespace semtune::core
