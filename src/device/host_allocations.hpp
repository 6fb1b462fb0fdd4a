// Keeps the sizes of the CPU's allocations, as a GPU's runtime does for its own.
#pragma once

#include <cstddef>
#include <optional>

namespace semtune::core {

void note_host_allocation(const void* memory, std::size_t bytes);
void forget_host_allocation(const void* memory);

// The bytes from here to the end of an allocation that was noted.
std::optional<std::size_t> host_bytes_from(const void* memory);

}  // namespace semtune::core
