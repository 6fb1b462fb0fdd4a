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
      schedule_(std::move(schedule)),
      signature_(std::move(signature)),
      plan_arrays_(std::move(plan_arrays)),
      piece_elements_(workload.can_be_cut ? elements_per_piece(schedule_, signature_)
                                          : std::numeric_limits<std::int64_t>::max()),
      compute_units_(device.info().compute_units) {}

void Kernel::launch_piece(KernelArguments& arguments, void* stream) const {
  for (arguments.stage = 0; arguments.stage < std::ssize(schedule_.launches); ++arguments.stage) {
    const std::int64_t blocks =
        schedule_.launches[arguments.stage].blocks_for(arguments.count, compute_units_);
    if (arguments.stage == 0) arguments.blocks = static_cast<std::int32_t>(blocks);
    module_->run(arguments, blocks, stream);
  }
}

void Kernel::launch(std::int64_t elements, std::span<void* const> arrays, void* stream,
                    DeviceChecks checks) const {
  // A reduction has a result to write even for no elements.
  if (elements == 0 && !signature_.has(Role::reduced)) return;
  KernelArguments arguments{.compute_units = compute_units_};
  auto* next = std::ranges::copy(arrays, arguments.arrays.begin()).out;
  if (arrays.size() < signature_.arrays.size()) {
    for (const Allocation& own : plan_arrays_->allocations()) *next++ = own.get();
  }
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    if (signature_.arrays[n].is_on_host())
      std::memcpy(static_cast<void*>(&arguments.arrays[n]), arrays[n], sizeof(double));
  }
  for (;;) {
    arguments.count = std::min(piece_elements_, elements);
    elements -= arguments.count;
    arguments.more_pieces = elements > 0 ? 1 : 0;
    if (signature_.reports_faults)
      std::memcpy(static_cast<void*>(&arguments.arrays[signature_.arrays.size()]), &checks,
                  sizeof(checks));
    launch_piece(arguments, stream);
    if (elements == 0) return;
    checks.count_before += arguments.count;
    for (std::size_t n = 0; n < signature_.arrays.size(); ++n) {
      if (!signature_.arrays[n].is_cut_with_launch()) continue;
      arguments.arrays[n] =
          static_cast<char*>(arguments.arrays[n]) + signature_.arrays[n].offset_of(piece_elements_);
    }
  }
}

}  // namespace semtune::core
