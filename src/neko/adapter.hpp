// What all of the adapter's work shares: the device, the plans, and the record of the calls.
#pragma once

#include <mutex>
#include <optional>
#include <span>

#include "case_file/neko_kernels.hpp"
#include "neko/ledger.hpp"
#include "tuner/plan.hpp"

namespace semtune::neko {

using Outputs = std::vector<void*>;
using Inputs = std::vector<const void*>;

// Makes one list of single arrays and of lists of them.
template <class... Parts>
Inputs inputs_from(const Parts&... parts) {
  Inputs all;
  const auto add = [&](const auto& part) {
    if constexpr (std::ranges::range<decltype(part)>) {
      for (const void* array : part) all.push_back(array);
    } else {
      all.push_back(part);
    }
  };
  (add(parts), ...);
  return all;
}

// Keeps the plans of a run of Neko. Several threads may use it.
class Adapter {
 public:
  Adapter(core::Backend backend, core::Precision precision);

  // It is that of the first call, whichever thread calls later.
  [[nodiscard]] const core::Device& device() const { return *device_; }
  [[nodiscard]] core::Precision precision() const { return settings_.precision; }
  [[nodiscard]] core::Log log() const { return core::Log(settings_.log); }
  Ledger& ledger() { return ledger_; }

  [[nodiscard]] core::NekoRequest request_for(const core::NekoKernel& kernel,
                                              std::int64_t elements) const;
  [[nodiscard]] core::Plan make_plan(const core::NekoRequest& request) const;

  // Gives nothing, with a warning, if the plan is not stored and may not be tuned. It is for the
  // entries that Neko's own kernel can serve instead.
  [[nodiscard]] std::optional<core::Plan> make_plan_if_stored(
      const core::NekoRequest& request) const;
  [[nodiscard]] bool has_plan(const core::NekoKernel& kernel, std::int64_t elements);

  void apply(const core::NekoKernel& kernel, std::int64_t elements, const Outputs& outputs,
             const Inputs& inputs, void* stream);

 private:
  // Holds the outcome of asking for a plan.
  struct Known {
    std::optional<core::Plan> plan;
    int count_per_element;
  };

  const Known& find_plan(const core::NekoKernel& kernel, std::int64_t elements, bool is_needed);

  core::Settings settings_;
  std::shared_ptr<const core::Device> device_;
  Ledger ledger_;
  std::mutex mutex_;
  std::map<std::pair<core::NekoKernel, int>, Known> plans_;  // by the bits of the element count
};

}  // namespace semtune::neko
