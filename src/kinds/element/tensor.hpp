// One element's values, and the derivatives on them, in plain loops.
#pragma once

#include <array>
#include <span>
#include <valarray>

#include "kinds/element/basis.hpp"

namespace semtune::core {

using Values = std::valarray<double>;
using Triple = std::array<Values, 3>;

Values values_at(const Basis& basis, const double* element);
void store(const Values& values, double* element);

// Applies D along r, s and t. This and the next three also take the values of a quadrilateral
// or a line, whose other derivatives are 0.
Triple gradient(const Basis& basis, const Values& u);

// The sum of the transposed derivatives of three fluxes.
Values weak_divergence(const Basis& basis, const Triple& flux);

// Takes values from the nodes to the points, or back by the transpose.
Values interpolated(const Interpolation& interpolation, const Values& at_nodes);
Values restricted(const Interpolation& interpolation, const Values& at_points);

// Applies a matrix with this many rows, stored by columns, along one direction of a box of values.
Values matrix_along(int direction, std::span<const double> matrix, int rows, const Values& values,
                    std::array<int, 3>& box);

// The points' r, s and t.
Triple reference_coordinates(const Basis& basis);

// Returns w3, the product of the three weights at each point.
Values volume_weights(const Basis& basis);

Values inner(const Triple& a, const Triple& b);
Triple cross(const Triple& a, const Triple& b);

}  // namespace semtune::core
