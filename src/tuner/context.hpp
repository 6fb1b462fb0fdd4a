#pragma once

#include <map>
#include <memory>
#include <set>

#include "cache/store.hpp"
#include "device/kernel.hpp"
#include "tuner/builder.hpp"
#include "tuner/fault_tracker.hpp"
#include "tuner/request.hpp"

namespace semtune::core {

// Holds what the steps of a call work with: the device, the caches, the compiler, the log and the
// deadline. One thread uses it at a time.
class Context {
 public:
  // Unless it is given a device, it takes the current one.
  Context(const Settings& settings, Log messages, std::shared_ptr<const Device> on = nullptr);
  explicit Context(const Settings& settings) : Context(settings, Log(settings.log)) {}

  Log log;
  std::shared_ptr<const Device> device;
  Store store;
  Builder builder;
  Deadline deadline;
  FaultTracker faults;
  std::set<std::string> unusable_entries;  // the hashes of stored entries that it has refused
  // The faults of kernels that only the caller's reference has found wrong, by their names.
  std::map<std::string, std::string> unconfirmed_faults;

  [[nodiscard]] const DeviceInfo& device_info() const { return device->info(); }
  [[nodiscard]] const Target& target() const { return device_info().target; }

  // On the CPU, the limits of the job count too.
  [[nodiscard]] double free_bytes() const;

  BuildTools build_tools(const Request& request);

  // The test data and the plan's arrays are made when first needed, and kept until it is used for
  // another problem.
  const TestData& test_data(const Request& request);
  std::shared_ptr<LoadedKernel> load(const Request& request, const Binary& binary,
                                     const Schedule& schedule);
  Kernel load_ceiling(const Request& request, const Binary& binary, const Ceiling& ceiling);

 private:
  // Holds what has been made for the latest problem.
  struct MadeForProblem {
    std::shared_ptr<const Problem> problem;
    std::unique_ptr<TestData> test_data;
    std::shared_ptr<const PlanArrays> plan_arrays;
  };

  MadeForProblem& made_for(const Request& request);
  std::shared_ptr<const PlanArrays> plan_arrays(const Request& request);

  MadeForProblem made_;
};

}  // namespace semtune::core
