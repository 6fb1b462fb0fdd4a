// The reference for a user's operator that has none of its own.
#pragma once

#include "kinds/element/problem.hpp"

namespace semtune::core {

// The kernel that runs the operator's function alone, on one element.
Source plain_source(const ElementProblem& problem, const Target& target);

// Runs that kernel on the device, and takes the derivatives in plain loops on the host. The result
// must not outlive the problem or the device.
Reference plain_loops(const ElementProblem& problem, const BuildTools& tools);

}  // namespace semtune::core
