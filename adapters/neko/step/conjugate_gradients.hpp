// Neko's conjugate gradients with fused kernels, whose scalars stay on the device.
#pragma once

#include <span>

#include "neko/step/step.hpp"

namespace semtune::neko {

// Says how often the host waits for the residuals. Iterations after a system has converged change
// nothing, and on a coarse level they cost less than the waits.
enum class Watch : std::uint8_t { every_iteration, seldom };

// Solves up to three systems from a guess of zero. They share the passes over the operator's
// coefficients, but each has its own scalars and stops when it would have stopped alone.
void solve(Step& step, const Solver& solver, std::span<System> systems, Watch watch);

}  // namespace semtune::neko
