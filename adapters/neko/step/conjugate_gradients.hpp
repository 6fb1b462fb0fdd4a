// Neko's conjugate gradients with fused kernels, whose scalars stay on the device.
#pragma once

#include <span>

#include "neko/step/step.hpp"

namespace semtune::neko {

// Solves up to three systems from a guess of zero. They share the passes over the operator's
// coefficients, but each has its own scalars and stops when it would have stopped alone.
void solve(Step& step, const Solver& solver, std::span<System> systems);

// Solves with few waits or none, for an operator with no mass term. Iterations after it has
// converged change nothing, and on a coarse level they cost less than the waits. Where `solver` has
// zeros for its diagonal and for `mult`, x is zero whatever f is.
void solve_coarse(Step& step, const Solver& solver, void* x, const void* f);

}  // namespace semtune::neko
