#pragma once

#include <memory>

#include "cache/store.hpp"
#include "device/kernel.hpp"
#include "tuner/builder.hpp"
#include "verify/sample.hpp"

namespace semtune::core {

// One problem on one device: what every step of a call has in common.
class Job {
 public:
  // Throws on a bad lx, operator, basis or pin before it touches a device.
  Job(int lx, Settings chosen, Log messages);

  Settings settings;
  Log log;
  Problem problem;
  Restriction restriction;
  std::shared_ptr<const Device> device;
  Store store;
  Builder builder;

  [[nodiscard]] const Target& target() const { return device->info().target; }

  // Under this job's restriction.
  [[nodiscard]] Key key(int size_class) const;
  [[nodiscard]] std::vector<Strategy> strategies() const;

  [[nodiscard]] Kernel load(const Binary& binary, const LaunchShape& shape) const;
  const Sample& sample();

 private:
  Key key_;
  std::unique_ptr<Sample> sample_;
};

Restriction restriction_for(const Problem& problem, const Settings& settings);

}  // namespace semtune::core
