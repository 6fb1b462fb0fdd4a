// Checks that a caller's own matrices are what they are given as. They may have been worked out in
// single precision, so these look only for gross slips.
#pragma once

#include "model/basis.hpp"

namespace semtune::core {

// Throws if the matrix is the transpose of a derivative, or is that for the nodes in reverse.
void check_derivative(const Basis& basis);

// Says how the matrix or the weights disagree with the rest of the basis. The matrix may be scaled,
// as for an element of another length. Without nodes it may be any but zero.
Misfit misfit_within(const Basis& basis);

// Throws if the nodes are not those of an element from -1 to 1, where all other points lie.
void check_interval(const Basis& basis);

// Says whether the matrix takes a function in one basis to its values at the points of the other.
bool leads_to(const Interpolation& interpolation, const Basis& from, const Basis& points);

}  // namespace semtune::core
