// Conjugate gradients on the multigrid's coarsest level, where launches and sums over the ranks
// take the time, and bytes do not.
//
// The operator is applied to the preconditioned residual, and its result for the direction follows
// by the direction's own recurrence. So an iteration takes all its sums at once.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

// Gives the solution, in one of the four work arrays from `first_array` on. It overwrites r.
const void* solve_coarse(Step& step, const Solver& solver, void* conditions, void* r,
                         int first_array);

}  // namespace semtune::neko
