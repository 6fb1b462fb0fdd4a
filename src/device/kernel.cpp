#include "device/kernel.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

namespace semtune::core {

std::int64_t elements_per_piece(const Schedule& schedule, const Signature& signature) {
  constexpr std::int64_t limit = std::int64_t{1} << 31U;
  std::int64_t elements = limit;
  for (const Launch& launch : schedule.launches) {
    if (launch.most_blocks > 0) continue;
    elements = std::min(elements, limit / 2 / schedule.threads * launch.elements / launch.blocks);
  }
  for (const ArraySpec& array : signature.arrays) {
    if (!array.is_cut_with_launch()) continue;
    elements = std::min(elements, limit / array.bytes_for(1) * array.extent.elements);
  }
  // A multiple of 64 keeps later pieces as well aligned as the first.
  return elements / 64 * 64;
}

Kernel::Kernel(const Device& device, const Binary& binary, const std::string& name,
               Schedule schedule, Signature signature, const Workload& workload,
               std::shared_ptr<const PlanArrays> plan_arrays)
    : module_(device.load(binary, name, schedule)),
      node_sums_(signature.sums_to_nodes()
                     ? device.load(binary, node_sum_kernel, {.threads = kernel::node_sum_threads})
                     : nullptr),
      schedule_(std::move(schedule)),
      signature_(std::move(signature)),
      plan_arrays_(std::move(plan_arrays)),
      piece_elements_(workload.can_be_cut ? elements_per_piece(schedule_, signature_)
                                          : std::numeric_limits<std::int64_t>::max()),
      compute_units_(device.info().compute_units),
      takes_shape_(node_sums_ || signature_.has_strides() || signature_.constant_bytes() > 0) {}

void Kernel::launch_piece(KernelArguments& arguments, void* stream) const {
  for (arguments.stage = 0; arguments.stage < std::ssize(schedule_.launches); ++arguments.stage) {
    const std::int64_t blocks =
        schedule_.launches[arguments.stage].blocks_for(arguments.count, compute_units_);
    if (arguments.stage == 0) arguments.blocks = static_cast<std::int32_t>(blocks);
    module_->run(arguments, blocks, stream);
  }
}

void Kernel::launch_node_sums(KernelArguments& arguments, const Signature& sized,
                              void* stream) const {
  for (arguments.stage = 0; arguments.stage < std::ssize(sized.outputs()); ++arguments.stage) {
    const ArraySpec& output = sized.arrays[arguments.stage];
    arguments.count = output.extent.values;
    if (!kernel::is_summed_to_nodes(output) || arguments.count == 0) continue;
    const Launch grid{.elements =
                          kernel::node_sum_threads * kernel::nodes_per_thread(output.components())};
    node_sums_->run(arguments, grid.blocks_for(arguments.count, compute_units_), stream);
  }
}

void Kernel::launch(std::int64_t elements, std::span<void* const> arrays, void* stream,
                    DeviceChecks checks, CallShape shape) const {
  // A reduction has a result to write even for no elements, and so has a node.
  const bool runs = elements > 0 || signature_.has(Role::reduced);
  if (!runs && !node_sums_) return;
  if (!takes_shape_ || shape.signature == nullptr) shape.signature = &signature_;
  const std::span<const ArraySpec> specs = shape.signature->arrays;
  KernelArguments arguments;  // Most of it is not used, and clearing it would slow every call.
  arguments.compute_units = compute_units_;
  arguments.blocks = arguments.more_pieces = 0;
  auto* next = std::ranges::copy(arrays, arguments.arrays.begin()).out;
  if (arrays.size() < specs.size()) {
    next = std::ranges::copy(plan_arrays_->pointers(), next).out;
  }
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    if (specs[n].is_on_host() && !specs[n].is_struct())
      std::memcpy(static_cast<void*>(&arguments.arrays[n]), arrays[n], sizeof(double));
  }
  for (std::int64_t first = 0; runs; first += piece_elements_) {
    arguments.count = std::min(piece_elements_, elements - first);
    arguments.more_pieces = first + arguments.count < elements ? 1 : 0;
    checks.count_before = first;
    void* const end = takes_shape_ ? describe_call(arguments, arrays, shape, elements, first)
                                   : static_cast<void*>(next);
    if (signature_.reports_faults) std::memcpy(end, &checks, sizeof(checks));
    launch_piece(arguments, stream);
    if (arguments.more_pieces == 0) break;
    for (std::size_t n = 0; n < specs.size(); ++n) {
      if (!specs[n].is_cut_with_launch()) continue;
      arguments.arrays[n] =
          static_cast<char*>(arguments.arrays[n]) + specs[n].offset_of(piece_elements_);
    }
  }
  if (!node_sums_) return;
  describe_call(arguments, arrays, shape, elements);
  launch_node_sums(arguments, *shape.signature, stream);
}

}  // namespace semtune::core
