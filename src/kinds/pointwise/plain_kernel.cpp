#include "kinds/pointwise/plain_kernel.hpp"

#include <cmath>

#include "kinds/pointwise/expected.hpp"
#include "kinds/pointwise/probes.hpp"

namespace semtune::core {
namespace {

int plain_threads(const Target& target) { return target.is_gpu() ? 64 : 1; }

}  // namespace

Source plain_source(const PointwiseProblem& problem, const Target& target) {
  return problem.helper_source("plain.h", target, plain_threads(target));
}

PlainKernel::PlainKernel(const PointwiseProblem& problem, const BuildTools& tools)
    : problem_(problem),
      device_(tools.device),
      module_(device_.load(tools.compile(plain_source(problem, device_.info().target)),
                           problem.kernel_name(),
                           {.threads = plain_threads(device_.info().target)})),
      queue_(device_.make_queue()) {}

void PlainKernel::run(std::int64_t count, Arrays& arrays) {
  Arrays results = results_of(count, arrays);
  if (!std::exchange(is_probed_, true)) probe_function(problem_, *this, count, arrays, results);
  std::ranges::move(results, arrays.begin());
}

PlainKernel::Arrays PlainKernel::results_of(std::int64_t count, Arrays arrays,
                                            std::optional<std::size_t> spoilt) {
  const Signature& signature = problem_.signature;
  const std::size_t outputs = signature.outputs().size();
  KernelArguments arguments{.count = count};
  std::vector<void*> on_host;
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    std::string margin;
    if (n >= outputs && problem_.op.inputs[n - outputs].is_table()) {
      // This is enough for a table that is taken to have a value for each point.
      const std::size_t values = signature.arrays[n].extent.values + max_lx * max_lx * max_lx;
      margin = bytes_of(std::vector<double>(values, n - outputs == spoilt ? NAN : 1),
                        precision_of(signature.arrays[n]));
      arrays[n].insert(0, margin).append(margin);
    }
    if (n == memory_.size()) memory_.push_back(allocate_on(device_, arrays[n].size() + 1));
    arguments.arrays[n] = memory_[n].get() + margin.size();
    on_host.push_back(arrays[n].data());
    if (signature.arrays[n].is_struct()) continue;
    if (signature.arrays[n].is_on_host()) {
      std::memcpy(static_cast<void*>(&arguments.arrays[n]), arrays[n].data(), sizeof(double));
    } else if (!arrays[n].empty()) {
      device_.copy(memory_[n].get(), arrays[n].data(), arrays[n].size(), Direction::to_device,
                   queue_->stream());
    }
  }
  describe_call(arguments, on_host, {&signature}, count);
  module_->run(arguments, 1, queue_->stream());
  for (std::size_t n = 0; n < outputs; ++n) {
    if (arrays[n].empty()) continue;
    device_.copy(arrays[n].data(), memory_[n].get(), arrays[n].size(), Direction::to_host,
                 queue_->stream());
  }
  device_.synchronize(queue_->stream());
  arrays.resize(outputs);
  return arrays;
}

}  // namespace semtune::core
