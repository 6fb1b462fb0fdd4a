#pragma once

#include <memory>

#include "cache/key.hpp"
#include "space/candidates.hpp"

namespace semtune::core {

// Says what a caller has asked for. It never changes, and knows nothing of a device.
class Request {
 public:
  // Throws on a bad lx, operator, option or pin.
  Request(int lx, const Settings& chosen);

  // The same problem, with settings that differ only in what does not describe it.
  [[nodiscard]] Request with(const Settings& changed) const { return {shared_problem, changed}; }

  const std::shared_ptr<const Problem> shared_problem;
  const Problem& problem;
  const Settings settings;
  const Restriction restriction;

  [[nodiscard]] int size_class(const Target& target) const {
    return problem.workload.size_class(settings.elements, target.backend);
  }
  [[nodiscard]] std::vector<Strategy> strategies(const Target& target,
                                                 std::size_t extra = 0) const {
    return strategies_for(problem, target, settings.effort, restriction, extra);
  }

  // With the size class 0, it is the key of no search, and does not depend on the candidates.
  [[nodiscard]] Key key(const DeviceInfo& device, int size_class) const;

 private:
  Request(std::shared_ptr<const Problem> made, Settings chosen);
};

// The settings that describe a key's problem, as far as a key can: it has no source and no tables.
Settings settings_behind(const Key& key);

}  // namespace semtune::core
