// What all of the adapter's work shares: the device, the plans, and the record of the calls.
#pragma once

#include "common/failure.hpp"
#include "common/ledger.hpp"
#include "common/plans.hpp"
#include "neko/kernels/catalogue.hpp"
#include "neko/phases.hpp"

namespace semtune::neko {

using namespace adapter;

// Keeps the plans of a run of Neko. Several threads may use it.
class Adapter {
 public:
  Adapter(Backend backend, Precision precision);

  // It is that of the first call, whichever thread calls later.
  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] ArrayAccess access(void* stream) const { return {device_, precision_, stream}; }
  Ledger& ledger() { return ledger_; }
  Phases& phases() { return phases_; }

  void warn(const std::string& message) const { log(options_, LogLevel::warn, message); }

  [[nodiscard]] Request request_for(const Kernel& kernel, std::int64_t elements) const;

  // Gives null, with a warning, if the plan is not stored and may not be tuned. It is for the
  // entries that Neko's own kernel can serve instead.
  template <class Key, class MakeRequest>
  const Plan* plan_if_stored(PlanTable<Key>& table, const Key& key,
                             const MakeRequest& make_request) const {
    return table.if_stored(
        key, [&] { return plan_for(make_request()); },
        [&](const std::string& reason) { warn("leaving a kernel to Neko: " + reason); });
  }
  [[nodiscard]] bool has_plan(const Kernel& kernel, std::int64_t elements);

  const Plan& plan_of(const Kernel& kernel, std::int64_t elements);

  void apply(const Kernel& kernel, std::int64_t elements, const Outputs& outputs,
             const Inputs& inputs, void* stream);

  static Plan plan_for(const Request& request) { return tune_or_load(request.lx, request.options); }

  // Counts of elements with the same number share a plan.
  static int size_group(std::int64_t elements);

 private:
  Options options_;
  Precision precision_;
  Device device_;
  Ledger ledger_;
  Phases phases_;
  PlanTable<std::pair<Kernel, int>> plans_;
};

}  // namespace semtune::neko
