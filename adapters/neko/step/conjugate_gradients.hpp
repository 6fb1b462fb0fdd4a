// Neko's conjugate gradients with fused kernels, whose scalars stay on the device and whose vectors
// have one value per node.
#pragma once

#include <span>

#include "neko/step/step.hpp"

namespace semtune::neko {

// Holds sums of squares. A solve does not start below the first, and ends below the second.
struct Limits {
  double next_to_zero;
  double small_enough;
};

Limits limits_of(const Solver& solver, Precision precision);

// Solves up to three systems from a guess of zero. They share the passes over the operator's
// coefficients, but each has its own scalars and stops when it would have stopped alone.
void solve(Step& step, const Solver& solver, std::span<System> systems);

}  // namespace semtune::neko
