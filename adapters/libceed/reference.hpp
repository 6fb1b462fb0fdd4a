// Verifies kernels against the program's own build of a QFunction. That finds a source file which
// is not the one that the program was compiled from.
#pragma once

#include "libceed/description.hpp"

namespace semtune::ceed {

// Holds what `evaluate_on_host` needs.
struct HostReference {
  const Description& op;
  CeedQFunctionUser function;
  std::size_t context_words;
  bool adds;
};

// This is a semtune_reference, whose last argument leads to a HostReference.
void evaluate_on_host(int lx, const double* derivative, const double* weights,
                      double* const* outputs, const double* const* inputs, void* reference);

}  // namespace semtune::ceed
