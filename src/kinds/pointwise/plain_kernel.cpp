#include "kinds/pointwise/plain_kernel.hpp"

namespace semtune::core {
namespace {

int plain_threads(const Target& target) { return target.is_gpu() ? 64 : 1; }

}  // namespace

Source plain_source(const PointwiseProblem& problem, const Target& target) {
  return problem.helper_source("plain.h", target, plain_threads(target));
}

PlainKernel::PlainKernel(const PointwiseProblem& problem, const BuildTools& tools)
    : device_(tools.device),
      signature_(problem.signature),
      module_(device_.load(tools.compile(plain_source(problem, device_.info().target)),
                           {.threads = plain_threads(device_.info().target)})),
      queue_(device_.make_queue()) {}

void PlainKernel::run(std::int64_t count, std::vector<std::string>& arrays) {
  KernelArguments arguments{.count = count};
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    if (n == memory_.size()) memory_.push_back(allocate_on(device_, arrays[n].size() + 1));
    arguments.arrays[n] = memory_[n].get();
    if (signature_.arrays[n].on_host) {
      std::memcpy(static_cast<void*>(&arguments.arrays[n]), arrays[n].data(), sizeof(double));
    } else if (!arrays[n].empty()) {
      device_.copy(memory_[n].get(), arrays[n].data(), arrays[n].size(), Direction::to_device,
                   queue_->stream());
    }
  }
  module_->run(arguments, 1, queue_->stream());
  for (std::size_t n = 0; n < signature_.outputs().size(); ++n) {
    if (arrays[n].empty()) continue;
    device_.copy(arrays[n].data(), memory_[n].get(), arrays[n].size(), Direction::to_host,
                 queue_->stream());
  }
  device_.synchronize(queue_->stream());
}

}  // namespace semtune::core
