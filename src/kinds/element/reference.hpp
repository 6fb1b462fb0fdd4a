// What each element operator must give. These share no code with kernels/.
#pragma once

#include "kinds/pointwise/declaration.hpp"

namespace semtune::core::reference {

using Outputs = std::span<double* const>;
using Inputs = std::span<const double* const>;

void ax_helm(const Basis& basis, Outputs out, Inputs in);
void ax_helm_mass(const Basis& basis, Outputs out, Inputs in);
void ax_helm_vector(const Basis& basis, Outputs out, Inputs in);
void ax_stress(const Basis& basis, Outputs out, Inputs in);
void ax_trilinear(const Basis& basis, Outputs out, Inputs in);
void opgrad(const Basis& basis, Outputs out, Inputs in);
void dudxyz(const Basis& basis, Outputs out, Inputs in);
void conv1(const Basis& basis, Outputs out, Inputs in);
void cdtp(const Basis& basis, Outputs out, Inputs in);
void convect_scalar(const Basis& basis, Outputs out, Inputs in);
void lambda2(const Basis& basis, Outputs out, Inputs in);
void identity(const Basis& basis, Outputs out, Inputs in);
void mass(const Basis& basis, Outputs out, Inputs in);
// It has a field for each output, and the last three of its fields are the velocity.
void advect(const Basis& basis, Outputs out, Inputs in);
void advect_affine(const Basis& basis, Outputs out, Inputs in);
void geometry(const Basis& basis, Outputs out, Inputs in);
void ax_diagonal(const Basis& basis, Outputs out, Inputs in);
void ax_affine(const Basis& basis, Outputs out, Inputs in);
void ax_curved(const Basis& basis, Outputs out, Inputs in);

}  // namespace semtune::core::reference
