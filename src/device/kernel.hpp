#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "device/device.hpp"

namespace semtune::core {

// A loaded kernel that takes any element count. It must not outlive its device.
class Kernel {
 public:
  Kernel(const Device& device, const Binary& binary, const LaunchShape& shape,
         std::vector<Footprint> footprints);

  // `arrays` has the outputs, then the inputs.
  void launch(std::int64_t elements, std::span<void* const> arrays, void* stream) const;

  [[nodiscard]] const std::vector<Footprint>& footprints() const { return footprints_; }

 private:
  void reduce(KernelArguments& arguments, std::int64_t values, void* stream) const;
  [[nodiscard]] std::int64_t blocks_for(std::int64_t elements) const {
    if (const std::optional<int> threads = shape_.threads_per_element) {
      return (elements * *threads + shape_.threads - 1) / shape_.threads;
    }
    return (elements + shape_.elements_per_block - 1) / shape_.elements_per_block;
  }

  std::unique_ptr<Module> module_;
  LaunchShape shape_;
  std::vector<Footprint> footprints_;
  std::int64_t batch_;
  int compute_units_;
};

// The most elements for one launch. Kernels index with 32 bits, so it covers at most 2 GiB of any
// array; and HIP counts a grid's threads in 32 bits.
std::int64_t batch_elements(const LaunchShape& shape, const std::vector<Footprint>& footprints);

}  // namespace semtune::core
