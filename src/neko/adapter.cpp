#include "neko/adapter.hpp"

#include <bit>

#include "request_file/request_file.hpp"
#include "space/unused_pins.hpp"
#include "support/caller_state.hpp"
#include "tuner/options.hpp"
#include "tuner/tuner.hpp"

namespace semtune::neko {

using namespace core;

Adapter::Adapter(Backend backend, Precision precision)
    : settings_(Options().resolve()),
      device_(open_device(backend)),
      ledger_(*device_, precision, settings_.log) {
  settings_.precision = precision;
  log().info(fmt::format("the Neko adapter ({}) is in use", name_of(precision)));
}

NekoRequest Adapter::request_for(const NekoKernel& kernel, std::int64_t elements) const {
  const NeutralState neutral;
  Settings settings = settings_;
  settings.elements = elements;
  return core::request_for(kernel, settings);
}

Plan Adapter::make_plan(const NekoRequest& request) const {
  const NeutralState neutral;
  const Request asked(request.lx, request.settings);
  Context context(request.settings, log(), device_);
  record_request(asked, context.log);
  note_scopes_of_pins(asked.settings, asked.problem);
  return tune_or_load(asked, context);
}

std::optional<Plan> Adapter::make_plan_if_stored(const NekoRequest& request) const try {
  return make_plan(request);
} catch (const Error& error) {
  if (error.status() != SEMTUNE_CACHE_MISS) throw;
  log().warn(fmt::format("leaving a kernel to Neko: {}", error.what()));
  return std::nullopt;
}

const Adapter::Known& Adapter::find_plan(const NekoKernel& kernel, std::int64_t elements,
                                         bool is_needed) {
  const std::scoped_lock lock(mutex_);
  const auto key = std::pair(kernel, std::bit_width(static_cast<std::uint64_t>(elements)));
  const auto known = plans_.find(key);
  if (known != plans_.end() && (known->second.plan || !is_needed)) return known->second;
  const NekoRequest request = request_for(kernel, elements);
  Known made{is_needed ? make_plan(request) : make_plan_if_stored(request),
             request.count_per_element};
  return plans_.insert_or_assign(key, std::move(made)).first->second;
}

bool Adapter::has_plan(const NekoKernel& kernel, std::int64_t elements) {
  return find_plan(kernel, elements, false).plan.has_value();
}

void Adapter::apply(const NekoKernel& kernel, std::int64_t elements, const Outputs& outputs,
                    const Inputs& inputs, void* stream) {
  const Known& known = find_plan(kernel, elements, true);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): find_plan throws if it has none.
  const Plan& plan = known.plan.value();
  plan.apply(elements * known.count_per_element, {outputs.data(), static_cast<int>(outputs.size())},
             {inputs.data(), static_cast<int>(inputs.size())}, stream);
}

}  // namespace semtune::neko
