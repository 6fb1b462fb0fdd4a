// What each element operator must give. These share no code with kernels/.
#pragma once

#include "model/operator.hpp"

namespace semtune::core::reference {

using Outputs = std::span<double* const>;
using Inputs = std::span<const double* const>;

void ax_helm(const Basis& basis, Outputs out, Inputs in);

}  // namespace semtune::core::reference
