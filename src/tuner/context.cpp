#include "tuner/context.hpp"

#include "support/memory_limits.hpp"

namespace semtune::core {

Context::Context(const Settings& settings, Log messages, std::shared_ptr<const Device> on)
    : log(std::move(messages)),
      device(on ? std::move(on) : open_device(settings.backend)),
      store(settings, log),
      builder(device->info(), store, log),
      deadline(settings.time_limit) {}

double Context::free_bytes() const {
  return std::min(
      static_cast<double>(device->free_bytes()),
      target().is_gpu() ? unlimited : bytes_left_within_limits(device_info().compute_units));
}

BuildTools Context::build_tools(const Request& request) {
  const auto compile = [this, &request](const Source& source) {
    std::vector<Candidate> helper(1);
    helper.front().source = source;
    const BuildResult built = builder.build(helper).front();
    require_binary(request.problem, built);
    return built.binary;
  };
  const auto watch = [this, &request](const std::string& name, const std::function<void()>& work) {
    if (faults.faulted.contains(name))
      fail(SEMTUNE_VERIFY_FAILED, "{} is at fault: {}", name, faults.faulted.at(name));
    faults.run(name, request.hang_limit(), work);
  };
  return {.device = *device, .compile = compile, .watch = watch};
}

Context::MadeForProblem& Context::made_for(const Request& request) {
  if (made_.problem != request.shared_problem) made_ = {.problem = request.shared_problem};
  return made_;
}

const TestData& Context::test_data(const Request& request) {
  std::unique_ptr<TestData>& data = made_for(request).test_data;
  if (!data) data = request.problem.make_test_data(build_tools(request));
  return *data;
}

std::shared_ptr<const PlanArrays> Context::plan_arrays(const Request& request) {
  std::shared_ptr<const PlanArrays>& arrays = made_for(request).plan_arrays;
  if (!arrays) arrays = std::make_shared<PlanArrays>(*device, request.problem.plan_array_contents);
  return arrays;
}

std::shared_ptr<LoadedKernel> Context::load(const Request& request, const Binary& binary,
                                            const Schedule& schedule) {
  const Problem& problem = request.problem;
  if (auto own = problem.load(*device, binary, schedule)) return own;
  return std::make_shared<Kernel>(*device, binary, problem.kernel_name(), schedule,
                                  problem.signature, problem.workload, plan_arrays(request));
}

Kernel Context::load_ceiling(const Request& request, const Binary& binary, const Ceiling& ceiling) {
  return {*device,           binary,     Ceiling::kernel_name, ceiling.candidate.schedule,
          ceiling.signature, Workload{}, plan_arrays(request)};
}

}  // namespace semtune::core
