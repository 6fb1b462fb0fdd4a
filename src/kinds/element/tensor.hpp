// One element's values, and the derivatives on them, in plain loops.
#pragma once

#include <array>
#include <valarray>

#include "kinds/element/basis.hpp"

namespace semtune::core {

using Values = std::valarray<double>;
using Triple = std::array<Values, 3>;

Values values_at(const Basis& basis, const double* element);
void store(const Values& values, double* element);

// Applies D along r, s and t.
Triple gradient(const Basis& basis, const Values& u);

// The sum of the transposed derivatives of three fluxes.
Values weak_divergence(const Basis& basis, const Triple& flux);

// The points' r, s and t.
Triple reference_coordinates(const Basis& basis);

// Returns w3, the product of the three weights at each point.
Values volume_weights(const Basis& basis);

Values inner(const Triple& a, const Triple& b);
Triple cross(const Triple& a, const Triple& b);

}  // namespace semtune::core
