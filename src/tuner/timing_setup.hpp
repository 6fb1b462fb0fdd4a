#pragma once

#include <cstdint>
#include <vector>

#include "cache/advisory_lock.hpp"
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
  std::size_t add(const LoadedKernel& kernel,
                  std::optional<double> count_per_element = std::nullopt);

  void forget_kernels() { kernels_.clear(); }

  // On an idle GPU the first sample would include the wait for its own launch, unless an untimed
  // launch leads the way.
  [[nodiscard]] Stopwatch stopwatch(bool has_lead = true);
  [[nodiscard]] TestArrays& arrays() { return *arrays_; }

 private:
  // Refers to a kernel, with its own count if it is a ceiling.
  struct TimedKernel {
    const LoadedKernel* kernel;
    std::optional<std::int64_t> count;
  };

  std::vector<double> time(const std::vector<std::size_t>& order, int launches, bool has_lead);

  bool on_gpu_;
  std::unique_ptr<TestArrays> arrays_;
  std::vector<TimedKernel> kernels_;
};

bool fits_in_memory(const Request& request, const Context& context, int size_class);

// One host's processes take turns to time on a device.
AdvisoryLock lock_device(const Request& request, Context& context);

Budget budget_for(const Target& target, Effort effort);

}  // namespace semtune::core
