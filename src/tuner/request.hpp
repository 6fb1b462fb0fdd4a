#pragma once

#include <memory>

#include "cache/key.hpp"
#include "space/searcher.hpp"

namespace semtune::core {

// Says what a caller has asked for. It never changes, and knows nothing of a device.
class Request {
 public:
  // Throws on a bad lx, operator, option or pin.
  Request(int lx, const Settings& chosen, SearchMethod search = usual_search());

  // The same problem, with settings that differ only in what does not describe it.
  [[nodiscard]] Request with(const Settings& changed) const {
    return {shared_problem, changed, method};
  }

  const std::shared_ptr<const Problem> shared_problem;
  const Problem& problem;
  const Settings settings;
  const Restriction restriction;
  const SearchMethod method;

  [[nodiscard]] int size_class(const Target& target) const {
    return problem.workload.size_class(settings.elements, target.backend);
  }
  // Only a user's kernel is expected to hang.
  [[nodiscard]] double hang_limit() const {
    return problem.is_raw ? settings.hang_limit : unlimited;
  }
  [[nodiscard]] Space space(const Target& target) const { return {problem, target, restriction}; }

  // With the size class 0, it is the key of no search, and does not depend on the method or the
  // seeds.
  [[nodiscard]] Key key(const DeviceInfo& device, int size_class) const;

 private:
  Request(std::shared_ptr<const Problem> made, Settings chosen, SearchMethod search);
};

inline void require_gpu_if_raw(const Problem& problem, const Target& target) {
  if (problem.is_raw && !target.is_gpu())
    fail(SEMTUNE_NO_DEVICE,
         "{} is a kernel for HIP or CUDA, and cannot run on the CPU; `semtune info` lists the GPUs",
         problem.name);
}

// The settings that describe a key's problem, as far as a key can: it has no source and no tables.
Settings settings_behind(const Key& key);

}  // namespace semtune::core
