#pragma once

#include <functional>
#include <memory>
#include <set>

#include "cache/store.hpp"
#include "device/kernel.hpp"
#include "tuner/builder.hpp"
#include "tuner/watch.hpp"
#include "verify/sample.hpp"

namespace semtune::core {

// One problem on one device: what every step of a call has in common.
class Job {
 public:
  // Throws on a bad lx, operator, basis or pin before it touches a device. Unless it is
  // given one, it takes the current device.
  Job(int lx, Settings chosen, Log messages, std::shared_ptr<const Device> on = nullptr);

  Settings settings;
  Log log;
  Problem problem;
  Restriction restriction;
  std::shared_ptr<const Device> device;
  Store store;
  Builder builder;
  Deadline deadline{settings.time_limit};
  // For the offline job.
  std::optional<Watch> watch;
  bool exact_class = false;  // another size class is a miss
  // The hashes of the stored entries that this job has found to be of no use.
  std::set<std::string> unusable_entries;

  // Runs work that may fault the device, under the watch if there is one. If the work throws, the
  // watch still names the kernel, unless it was only short of memory.
  void watched(const std::string& kernel, const std::function<void()>& work) const;
  [[nodiscard]] bool has_faulted(const std::string& kernel) const {
    return watch && watch->faulted.contains(kernel);
  }

  // What a plan reports of its own call, where a job makes several.
  void start_call();
  [[nodiscard]] double call_seconds() const { return call_.seconds_spent(); }
  [[nodiscard]] int call_compilations() const { return builder.compiled() - compiled_before_; }

  [[nodiscard]] int wanted_class() const {
    return size_class_for(problem, target().backend, settings.elements);
  }

  [[nodiscard]] const Target& target() const { return device->info().target; }

  // Under this job's restriction.
  [[nodiscard]] Key key(int size_class) const;
  [[nodiscard]] std::vector<Strategy> strategies() const;
  // This job's key, with the size class and the restriction of another.
  [[nodiscard]] Key key_like(const Key& other) const;

  [[nodiscard]] Kernel load(const Binary& binary, const LaunchShape& shape) const;
  const Sample& sample();

 private:
  Key key_;
  Deadline call_;
  int compiled_before_ = 0;
  std::unique_ptr<Sample> sample_;
};

Restriction restriction_for(const Problem& problem, const Settings& settings);

}  // namespace semtune::core
