// The reference for a user's operator that has none of its own.
#pragma once

#include "kinds/element/problem.hpp"

namespace semtune::core {

// Runs the operator's function alone on the device, and takes the derivatives in plain loops on the
// host. The result must not outlive the problem or the device.
Reference plain_loops(const ElementProblem& problem, const BuildTools& tools);

}  // namespace semtune::core
