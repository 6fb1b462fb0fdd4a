// Makes an adapter's plans at their first use, and applies them.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <semtune/semtune.hpp>
#include <set>
#include <vector>

namespace semtune::adapter {

using Outputs = std::vector<void*>;
using Inputs = std::vector<const void*>;

// Makes one list of single arrays and of lists of them.
template <class List, class... Parts>
List list_from(const Parts&... parts) {
  constexpr std::size_t most_arrays_of_a_call = 32;
  List all;
  all.reserve(most_arrays_of_a_call);
  const auto add = [&](const auto& part) {
    if constexpr (std::ranges::range<decltype(part)>) {
      for (const auto array : part) all.push_back(array);
    } else {
      all.push_back(part);
    }
  };
  (add(parts), ...);
  return all;
}

Inputs inputs_from(const auto&... parts) { return list_from<Inputs>(parts...); }
Outputs outputs_from(const auto&... parts) { return list_from<Outputs>(parts...); }

inline void apply(const Plan& plan, std::int64_t count, const Outputs& outputs,
                  const Inputs& inputs, void* stream) {
  const semtune_status status =
      semtune_apply(plan.get(), count, outputs.data(), static_cast<int>(outputs.size()),
                    inputs.data(), static_cast<int>(inputs.size()), stream);
  if (status != SEMTUNE_SUCCESS) throw Error(status, semtune_last_error());
}

// Keeps a plan for each key. Several threads may use it.
template <class Key>
class PlanTable {
 public:
  // `make` gives the plan, and is called only if the key is new.
  template <class Make>
  const Plan& at(const Key& key, const Make& make) {
    const std::scoped_lock lock(mutex_);
    const auto known = plans_.find(key);
    return known != plans_.end() ? known->second : plans_.emplace(key, make()).first->second;
  }

  // The same, for work that the solver's own kernel can do instead. If the plan is not stored and
  // may not be tuned, this gives null, and tells `on_miss` the reason once.
  template <class Make, class OnMiss>
  const Plan* if_stored(const Key& key, const Make& make, const OnMiss& on_miss) {
    const std::scoped_lock lock(mutex_);
    if (missing_.contains(key)) return nullptr;
    try {
      return &at(key, make);
    } catch (const Error& error) {
      if (error.status() != SEMTUNE_CACHE_MISS) throw;
      missing_.insert(key);
      on_miss(error.what());
      return nullptr;
    }
  }

 private:
  std::recursive_mutex mutex_;
  std::map<Key, Plan> plans_;
  std::set<Key> missing_;
};

}  // namespace semtune::adapter
