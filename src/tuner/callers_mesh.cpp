#include "tuner/callers_mesh.hpp"

#include "verify/device_arrays.hpp"

namespace semtune::core {

void require_numbering(const Problem& problem) {
  if (problem.needs_numbering && !problem.callers_mesh) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} needs a numbering: set one with semtune_options_set_numbering",
         problem.name);
  }
}

Kernel load_on_callers_mesh(const Request& request, Context& context, const Decision& decision,
                            const TestData& data) {
  const Problem& problem = request.problem;
  const Device& device = *context.device;
  const Binding& binding = *data.binding();
  Kernel kernel(device, decision.binary, decision.entry.schedule, binding.signature,
                problem.workload, std::make_shared<PlanArrays>(device, binding.plan_arrays));
  const TestSize size{problem.callers_mesh.value_or(CallersMesh{}).elements};
  Verdict verdict;
  try {
    // The check may take two sets of arrays, and leaves the solver half of what is free.
    if (std::cmp_greater(4 * array_set_bytes(binding.signature, size), device.free_bytes()))
      fail(SEMTUNE_NO_MEMORY, "the device is too full");
    verdict = DeviceArrays(device, binding.signature, data, size).check(kernel);
  } catch (const Error& error) {
    if (error.status() != SEMTUNE_NO_MEMORY) throw;
    context.log.warn(fmt::format("{}: the device is too full to check {} on this numbering",
                                 problem.title(), decision.entry.strategy));
  }
  if (!verdict.ok()) {
    fail(SEMTUNE_VERIFY_FAILED, "{}: {} is wrong on this numbering: {}", problem.title(),
         decision.entry.strategy, verdict.fault);
  }
  return kernel;
}

}  // namespace semtune::core
