#include "device/kernel.hpp"

#include <algorithm>
#include <utility>

namespace semtune::core {

std::int64_t batch_elements(const LaunchShape& shape, const std::vector<Footprint>& footprints) {
  constexpr std::int64_t limit = std::int64_t{1} << 31U;
  std::int64_t elements = limit / 2 / shape.threads * shape.elements_per_block;
  for (const Footprint& array : footprints) {
    if (array.elements > 0) elements = std::min(elements, limit / array.bytes * array.elements);
  }
  // A multiple of 64 keeps later batches as well aligned as the first.
  return elements / 64 * 64;
}

Kernel::Kernel(const Device& device, const Binary& binary, const LaunchShape& shape,
               std::vector<Footprint> footprints)
    : module_(device.load(binary, shape)),
      shape_(shape),
      footprints_(std::move(footprints)),
      batch_(batch_elements(shape, footprints_)),
      compute_units_(device.info().compute_units) {}

// Reductions index with 64 bits, and have a result to write even for no values.
void Kernel::reduce(KernelArguments& arguments, std::int64_t values, void* stream) const {
  const int most = shape_.blocks_per_unit == 0
                       ? fixed_reduction_blocks
                       : std::min(max_reduction_blocks, shape_.blocks_per_unit * compute_units_);
  arguments.count = values;
  arguments.blocks = static_cast<int>(std::clamp<std::int64_t>(blocks_for(values), 1, most));
  for (; arguments.stage < shape_.launches; ++arguments.stage) {
    module_->run(arguments, arguments.stage == 0 ? arguments.blocks : 1, stream);
  }
}

void Kernel::launch(std::int64_t elements, std::span<void* const> arrays, void* stream) const {
  KernelArguments arguments{.compute_units = compute_units_};
  std::ranges::copy(arrays, arguments.arrays.begin());
  if (shape_.launches > 0) {
    reduce(arguments, elements, stream);
    return;
  }
  for (std::int64_t first = 0; first < elements; first += batch_) {
    for (std::size_t n = 0; first > 0 && n < arrays.size(); ++n) {
      arguments.arrays[n] = static_cast<char*>(arrays[n]) + footprints_[n].offset(first);
    }
    arguments.count = std::min(batch_, elements - first);
    module_->run(arguments, blocks_for(arguments.count), stream);
  }
}

}  // namespace semtune::core
