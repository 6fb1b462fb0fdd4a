// References that are put together from plain loops and something else.
#pragma once

#include "kinds/element/problem.hpp"

namespace semtune::core {

// The reference for a user's operator that has none of its own.
// It runs the operator's function alone on the device, and takes the derivatives in plain loops on
// the host. The result must not outlive the problem or the device.
Reference plain_loops(const ElementProblem& problem, const BuildTools& tools);

// Interpolates the fields for a reference, and brings its outputs back to the nodes.
Reference on_two_sizes(const Declaration& op, const Interpolation& interpolation,
                       const Reference& at_points);

}  // namespace semtune::core
