#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "device/allocation.hpp"
#include "device/kernel.hpp"
#include "verify/sample.hpp"

namespace semtune::core {

// A sample laid out in the device's memory, on which kernels are checked and timed. The caller's
// arrays are never used. It must not outlive the device or the sample.
class Rig {
 public:
  // Launches take turns among `copies` of every array, to keep them out of the last-level cache.
  Rig(const Device& device, const Problem& problem, const Sample& sample, Case size,
      int copies = 1);
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig();

  // Runs the kernel once, on outputs that are filled with NaN and lie between guard zones.
  Verdict check(const Kernel& kernel);

  void launch(const Kernel& kernel, std::int64_t count);
  void run_once(const Kernel& kernel);

  [[nodiscard]] Queue& queue() { return *queue_; }
  [[nodiscard]] std::int64_t elements() const { return elements_; }

 private:
  // Each copy is a guard zone, the array, and another guard zone.
  struct Buffer {
    Allocation memory;
    std::size_t lead;  // the first guard zone
    std::size_t bytes;
    std::size_t stride;
  };

  void reset(std::size_t array, int copies);
  void repeat(char* memory, std::size_t filled, std::size_t bytes);

  const Device& device_;
  const Sample& sample_;
  std::vector<Array> outputs_;
  std::int64_t elements_;
  int copies_;
  int turn_ = 0;
  std::unique_ptr<Queue> queue_;
  std::vector<Buffer> buffers_;
};

// A rig for each of a sample's cases.
class Checker {
 public:
  Checker(const Device& device, const Problem& problem, const Sample& sample);

  // The first fault; or else the largest error, and a hash of all the outputs.
  Verdict check(const Kernel& kernel);
  // Throws if a kernel has faulted the device.
  void synchronize();

 private:
  const Device& device_;
  std::deque<Rig> rigs_;
};

// What one launch must read and write.
std::int64_t bytes_moved(const Problem& problem, std::int64_t elements);

// The most that one copy of the arrays takes.
std::int64_t rig_bytes(const Problem& problem, std::int64_t elements);

// So many that a launch finds nothing of its arrays in the last-level cache.
int copies_for(const DeviceInfo& device, std::int64_t bytes);

}  // namespace semtune::core
