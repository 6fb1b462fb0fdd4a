#include "tuner/callers_mesh.hpp"

#include "tuner/short_memory.hpp"
#include "tuner/wrong_kernels.hpp"
#include "verify/device_arrays.hpp"

namespace semtune::core {

void require_numbering(const Problem& problem) {
  if (!problem.without_numbering.empty()) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: the array {} needs a numbering of its own: set one with "
         "semtune_operator_set_numbering",
         problem.name, problem.without_numbering);
  }
  if (problem.needs_numbering && !problem.numbering) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} needs a numbering: set one with semtune_options_set_numbering",
         problem.name);
  }
}

std::int64_t bind_to_callers_mesh(Kernel& kernel, const Request& request, Context& context,
                                  const Decision& decision) {
  const Problem& problem = request.problem;
  const Device& device = *context.device;
  const Binding binding = problem.bind();
  kernel.rebind(binding.signature, std::make_shared<PlanArrays>(device, binding.tables));

  Verdict verdict;
  const bool checked = has_memory_for([&] {
    const std::unique_ptr<TestData> data = problem.make_test_data_on_callers_mesh();
    verdict = DeviceArrays(device, kernel.signature(), *data, data->sizes().front()).check(kernel);
  });
  if (!checked) {
    context.log.warn(fmt::format("{}: there is too little memory to check {} on this numbering",
                                 problem.title(), decision.entry.strategy));
  }
  if (!verdict.ok()) {
    note_fault(request, context, decision.binary, decision.entry.schedule, verdict.fault);
    confirm_faults(context);  // This check uses no reference of the caller's.
    fail(SEMTUNE_VERIFY_FAILED, "{}: {} is wrong on this numbering: {}", problem.title(),
         decision.entry.strategy, verdict.fault);
  }
  return binding.count;
}

}  // namespace semtune::core
