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

void Kernel::launch(std::int64_t elements, std::span<void* const> arrays, void* stream) const {
  KernelArguments arguments{.compute_units = compute_units_};
  std::ranges::copy(arrays, arguments.arrays.begin());
  for (std::int64_t first = 0; first < elements; first += batch_) {
    for (std::size_t n = 0; first > 0 && n < arrays.size(); ++n) {
      arguments.arrays[n] = static_cast<char*>(arrays[n]) + footprints_[n].offset(first);
    }
    arguments.count = std::min(batch_, elements - first);
    const int per_block = shape_.elements_per_block;
    module_->run(arguments, (arguments.count + per_block - 1) / per_block, stream);
  }
}

}  // namespace semtune::core
