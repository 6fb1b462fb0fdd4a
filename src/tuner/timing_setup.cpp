#include "tuner/timing_setup.hpp"

#include "support/host.hpp"
#include "support/interrupt.hpp"

namespace semtune::core {
namespace {

// This leaves the solver at least half of what is free.
std::int64_t copies_allowed(const Request& request, const Context& context, TestSize size) {
  const double allowed = std::min(request.settings.memory_limit, context.free_bytes() / 2);
  return static_cast<std::int64_t>(allowed) / array_set_bytes(request.problem.signature, size);
}

// If memory allows, there are so many that a launch finds nothing of its arrays in the last-level
// cache.
int copies_to_use(const Request& request, const Context& context, TestSize size) {
  constexpr std::int64_t most = 1024;
  const std::int64_t allowed = copies_allowed(request, context, size);
  const std::int64_t bytes = array_set_bytes(request.problem.signature, size);
  if (allowed == 0) {
    fail(SEMTUNE_NO_MEMORY,
         "timing {} needs {} MiB, which is over memory_limit or half of what is free",
         request.problem.title(), bytes >> 20);
  }
  return static_cast<int>(
      std::min({most, allowed, 1 + 3 * context.device_info().last_level_cache_bytes / bytes}));
}

}  // namespace

bool fits_in_memory(const Request& request, const Context& context, int size_class) {
  return copies_allowed(request, context,
                        {request.problem.workload.elements_in_class(size_class)}) > 0;
}

TimingSetup::TimingSetup(const Request& request, Context& context, TestSize size)
    : on_gpu_(context.target().is_gpu()),
      arrays_(make_test_arrays(*context.device, request.problem.signature,
                               context.test_data(request), size,
                               copies_to_use(request, context, size))) {}

std::size_t TimingSetup::add(const LoadedKernel& kernel, std::optional<double> count_per_element) {
  kernels_.push_back({.kernel = &kernel});
  if (count_per_element)
    kernels_.back().count =
        static_cast<std::int64_t>(*count_per_element * static_cast<double>(arrays_->elements()));
  return kernels_.size() - 1;
}

std::vector<double> TimingSetup::time(const std::vector<std::size_t>& order, int launches,
                                      bool has_lead) {
  stop_if_interrupted();
  Queue& queue = arrays_->queue();
  const auto launch = [&](std::size_t n) {
    arrays_->launch(*kernels_[n].kernel, kernels_[n].count);
  };
  // Arrays that are restored have their copies between marks of their own, which are not counted.
  const bool restores = arrays_->needs_restoring();
  if (on_gpu_ && has_lead && !restores) launch(0);
  queue.mark();
  for (const std::size_t candidate : order) {
    for (int n = 0; n < launches; ++n) {
      if (restores) {
        arrays_->restore();
        queue.mark();
      }
      launch(candidate);
      if (restores || n + 1 == launches) queue.mark();
    }
  }
  const std::vector<double> intervals = queue.intervals();
  const std::size_t each = intervals.size() / order.size();
  std::vector<double> times(order.size());
  for (std::size_t n = restores ? 1 : 0; n < intervals.size(); n += restores ? 2 : 1)
    times[n / each] += intervals[n] / launches;
  return times;
}

Stopwatch TimingSetup::stopwatch(bool has_lead) {
  return [this, has_lead](const std::vector<std::size_t>& order, int launches) {
    return time(order, launches, has_lead);
  };
}

AdvisoryLock lock_device(const Request& request, Context& context) {
  const DeviceInfo& device = context.device_info();
  return {request.settings.cache_dir,
          join({host_name(), name_of(device.target.backend), device.location}), context.deadline,
          context.log};
}

Budget budget_for(const Target& target, Effort effort) {
  Budget budget = target.is_gpu() ? Budget{.warm_up = 15e3, .sample = 150, .race = 90e3}
                                  : Budget{.warm_up = 50e3, .sample = 2e3, .race = 300e3};
  if (effort == Effort::quick) budget.race /= 4;
  if (effort == Effort::exhaustive) budget.race *= 10;
  return budget;
}

}  // namespace semtune::core
