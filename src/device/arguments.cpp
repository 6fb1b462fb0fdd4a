#include "device/arguments.hpp"

#include <cstring>

namespace semtune::core {

void* describe_call(KernelArguments& arguments, std::span<void* const> given, CallShape shape,
                    std::int64_t elements, std::int64_t first) {
  const Signature& signature = *shape.signature;
  char* next = reinterpret_cast<char*>(&arguments.arrays[signature.arrays.size()]);
  const auto append = [&](const void* value, std::size_t bytes) {
    std::memcpy(next, value, bytes);
    next += (bytes + 7) / 8 * 8;
  };
  if (signature.has_strides()) {
    for (const ArraySpec& array : signature.arrays) {
      const Strides strides = array.strides_for(array.places_for(elements));
      append(&strides, sizeof(strides));
    }
  }
  const std::span outputs =
      signature.outputs().first(signature.sums_to_nodes() ? signature.outputs().size() : 0);
  for (std::size_t n = 0; n < outputs.size() && outputs[n].role != Role::workspace; ++n) {
    const std::int64_t places = outputs[n].unsummed_places;
    const char* const values = shape.unsummed + signature.unsummed_bytes(elements, n) +
                               first * places * signature.real_bytes;
    const std::int64_t component_stride = elements * places;
    append(static_cast<const void*>(&values), sizeof(values));
    append(&component_stride, sizeof(component_stride));
  }
  for (std::size_t n = 0; n < given.size(); ++n) {
    if (signature.arrays[n].is_struct()) append(given[n], signature.arrays[n].values);
  }
  return next;
}

}  // namespace semtune::core
