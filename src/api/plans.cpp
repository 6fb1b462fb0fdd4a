#include "api/boundary.hpp"
#include "request_file/request_file.hpp"
#include "space/unused_pins.hpp"
#include "support/never_destroyed.hpp"
#include "tuner/callers_mesh.hpp"
#include "tuner/tuner.hpp"

using namespace semtune::core;

semtune_status semtune_tune_or_load(int lx, const semtune_options* options, semtune_plan** plan) {
  return guarded([&] {
    required(plan, "plan");
    const InterruptScope interrupt(options != nullptr ? options->should_stop : nullptr);
    const Request request(lx, options_of(options).resolve());
    record_request(request, Log(request.settings.log));
    note_scopes_of_pins(request.settings, request.problem);
    require_numbering(request.problem);
    Context context(request.settings);
    *plan = new semtune_plan{tune_or_load(request, context)};
  });
}

void semtune_plan_destroy(semtune_plan* plan) { delete plan; }

semtune_status semtune_apply(const semtune_plan* plan, int64_t elements, void* const* outputs,
                             int n_outputs, const void* const* inputs, int n_inputs, void* stream) {
  return semtune_apply_sized(plan, elements, outputs, nullptr, n_outputs, inputs, nullptr, n_inputs,
                             stream);
}

semtune_status semtune_apply_sized(const semtune_plan* plan, int64_t elements, void* const* outputs,
                                   const size_t* output_bytes, int n_outputs,
                                   const void* const* inputs, const size_t* input_bytes,
                                   int n_inputs, void* stream) {
  return status_of([&] {
    required(plan, "plan")
        ->plan.apply(elements, {outputs, n_outputs, output_bytes}, {inputs, n_inputs, input_bytes},
                     stream);
  });
}

const char* semtune_plan_json(const semtune_plan* plan) {
  return plan != nullptr ? plan->plan.json().c_str() : nullptr;
}

const char* semtune_plan_backend(const semtune_plan* plan) {
  return plan != nullptr ? plan->plan.entry().key.backend.c_str() : nullptr;
}

const char* semtune_plan_precision(const semtune_plan* plan) {
  return plan != nullptr ? plan->plan.entry().key.precision.c_str() : nullptr;
}

const char* semtune_plan_strategy(const semtune_plan* plan) {
  return plan != nullptr ? plan->plan.entry().strategy.c_str() : nullptr;
}

namespace {

const char* type_among(std::span<const ArraySpec> arrays, int n) {
  static const Words& names = *never_destroyed<Words>(words(ValueType{}));
  if (n < 0 || n >= std::ssize(arrays)) return nullptr;
  return names[static_cast<std::size_t>(type_for_caller(arrays[n]))].c_str();
}

}  // namespace

const char* semtune_plan_output_type(const semtune_plan* plan, int n) {
  return plan != nullptr && !plan->plan.is_raw()
             ? type_among(plan->plan.kernel().signature().outputs(), n)
             : nullptr;
}

const char* semtune_plan_input_type(const semtune_plan* plan, int n) {
  return plan != nullptr && !plan->plan.is_raw()
             ? type_among(plan->plan.kernel().signature().callers_inputs(), n)
             : nullptr;
}

size_t semtune_plan_workspace_bytes(const semtune_plan* plan) {
  return plan != nullptr ? plan->plan.workspace_bytes() : 0;
}
