// Speeds up the large copies to the host that Neko repeats, as of the density in each step.
//
// Neko's arrays are not pinned, so the runtime passes them through a buffer of its own, with one
// thread. Several threads can be faster, but not on every machine, so the two ways are timed.
#pragma once

#include "neko/program.hpp"

namespace semtune::neko {

// Holds the arguments of hipMemcpyAsync or cudaMemcpyAsync.
struct Copy {
  void* to;
  const void* from;
  std::size_t bytes;
  int kind;
  void* stream;

  // Both runtimes have the number 2 for a copy from the device to the host.
  [[nodiscard]] bool is_large_and_to_host() const { return kind == 2 && bytes >= 1U << 20U; }
};

void take_copy(Adapter& adapter, const Call& call, const Copy& copy);

}  // namespace semtune::neko
