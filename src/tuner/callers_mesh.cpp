#include "tuner/callers_mesh.hpp"

#include "kinds/numbering/numbering.hpp"
#include "support/host.hpp"
#include "support/memory_limits.hpp"
#include "tuner/short_memory.hpp"
#include "tuner/wrong_kernels.hpp"
#include "verify/device_arrays.hpp"

namespace semtune::core {

void require_numbering(const Problem& problem) {
  if (problem.needs_numbering && !problem.numbering) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} needs a numbering: set one with semtune_options_set_numbering",
         problem.name);
  }
}

std::int64_t bind_to_callers_mesh(Kernel& kernel, const Request& request, Context& context,
                                  const Decision& decision) {
  const Problem& problem = request.problem;
  const Device& device = *context.device;
  Binding binding = problem.bind();
  const std::int64_t count = binding.count;
  kernel.rebind(binding.signature, std::make_shared<PlanArrays>(device, binding.plan_arrays));
  const TestSize size{problem.numbering->elements()};
  Verdict verdict;
  // The check may take two sets of arrays on the device and as much on the host, and leaves the
  // solver half of what is free.
  const double free = std::min({context.free_bytes(), static_cast<double>(available_host_bytes()),
                                bytes_left_within_limits(0)});
  const bool checked =
      4 * static_cast<double>(array_set_bytes(binding.signature, size)) <= free &&
      has_memory_for([&] {
        const std::unique_ptr<TestData> data = problem.make_test_data_for(std::move(binding));
        verdict = DeviceArrays(device, kernel.signature(), *data, size).check(kernel);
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
  return count;
}

}  // namespace semtune::core
