// Runs one of Neko's calls as a tuned plan.
#pragma once

#include <array>
#include <initializer_list>
#include <string_view>

#include "model/keywords.hpp"

namespace semtune::neko {

// Points to the matrices of one call. Those that an entry does not get are null.
struct Matrices {
  std::array<const void*, 3> plain{};
  std::array<const void*, 3> transposed{};
  const void* w3 = nullptr;
};

// Describes one of Neko's calls.
struct Call {
  std::string_view op;
  std::initializer_list<void*> outputs;
  std::initializer_list<const void*> inputs;
  Matrices matrices;
  int elements;
  int lx;
};

// Neko's entries return nothing, and its outputs must not stay unwritten. So on an error this
// prints the reason and aborts, which ends the MPI job as Neko's own errors do.
void run(core::Backend backend, core::Precision precision, void* const* stream,
         const Call& call) noexcept;

// This is called at the end of a program that has started Neko's GPU back end. Flags that reach the
// wrong link load the adapter all the same, and nothing else would show that they had no effect.
void warn_if_never_called() noexcept;

}  // namespace semtune::neko
