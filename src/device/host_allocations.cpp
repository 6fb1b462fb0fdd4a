#include "device/host_allocations.hpp"

#include <cstdint>
#include <map>

#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

// Maps the end of each allocation to its start.
std::map<std::uintptr_t, std::uintptr_t>& allocations_by_end() {
  static auto& all = *never_destroyed<std::map<std::uintptr_t, std::uintptr_t>>();
  return all;
}

// The caller holds the lock.
auto allocation_around(std::uintptr_t address) {
  auto& all = allocations_by_end();
  const auto found = all.upper_bound(address);
  return found != all.end() && found->second <= address ? found : all.end();
}

}  // namespace

void note_host_allocation(const void* memory, std::size_t bytes) {
  const auto start = reinterpret_cast<std::uintptr_t>(memory);
  const ProcessLock lock;
  if (bytes > 0) allocations_by_end()[start + bytes] = start;
}

void forget_host_allocation(const void* memory) {
  const ProcessLock lock;
  const auto found = allocation_around(reinterpret_cast<std::uintptr_t>(memory));
  if (found != allocations_by_end().end()) allocations_by_end().erase(found);
}

std::optional<std::size_t> host_bytes_from(const void* memory) {
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  const ProcessLock lock;
  const auto found = allocation_around(address);
  if (found == allocations_by_end().end()) return std::nullopt;
  return found->first - address;
}

}  // namespace semtune::core
