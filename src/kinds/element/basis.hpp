#pragma once

#include "model/basis.hpp"
#include "model/keywords.hpp"
#include "model/parameters.hpp"

namespace semtune::core {

// The result is correct to about the last bit, exactly symmetric, and the same on every host.
Basis make_basis(PointRule rule, int lx);

// Copies a caller's basis. `nodes` may be null. Throws if a value is not finite, or the matrix is
// the wrong way round.
Basis own_basis(int lx, const double* derivative, const double* weights, const double* nodes);

// The Lagrange polynomials of the nodes, at the points. Throws if two nodes are the same.
Interpolation make_interpolation(const std::vector<double>& nodes,
                                 const std::vector<double>& points);

// Copies a caller's matrix. Throws if a size is out of range, or a value is not finite.
Interpolation own_interpolation(int lx, int lxd, const double* matrix);

// The derivative at the points of what is interpolated there: D times the matrix.
std::vector<double> interpolated_slopes(const Basis& points, const Interpolation& interpolation);

}  // namespace semtune::core
