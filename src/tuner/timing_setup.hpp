#pragma once

#include <cstdint>
#include <vector>

#include "measure/stopwatch.hpp"
#include "tuner/context.hpp"
#include "verify/device_arrays.hpp"

namespace semtune::core {

// Owns device arrays of the tuned size, and times kernels on them.
class TimingSetup {
 public:
  // Throws SEMTUNE_NO_MEMORY if the arrays would not fit.
  TimingSetup(const Request& request, Context& context, TestSize size);

  // Returns the number by which the stopwatch knows the kernel, which must outlive this object.
  std::size_t add(const Kernel& kernel, std::optional<double> count_per_element = std::nullopt);

  [[nodiscard]] Stopwatch stopwatch();
  [[nodiscard]] DeviceArrays& arrays() { return arrays_; }

 private:
  // Refers to a kernel, with its own count if it is a ceiling.
  struct TimedKernel {
    const Kernel* kernel;
    std::optional<std::int64_t> count;
  };

  bool on_gpu_;
  DeviceArrays arrays_;
  std::vector<TimedKernel> kernels_;
};

bool fits_in_memory(const Request& request, const Context& context, int size_class);

Budget budget_for(const Target& target, Effort effort);

}  // namespace semtune::core
