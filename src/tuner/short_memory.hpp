#pragma once

#include <new>

#include "support/error.hpp"

namespace semtune::core {

// Returns false if the work ran out of memory, on the device or on the host.
template <class Work>
bool has_memory_for(const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.status() != SEMTUNE_NO_MEMORY) throw;
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace semtune::core
