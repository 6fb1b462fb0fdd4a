#pragma once

#include "kinds/element/problem.hpp"

namespace semtune::core {

// The matrix from the nodes of a diagonal's output to the points, which may be the identity.
Interpolation interpolation_of_entries(const ElementProblem& diagonal);

// Works out one element's entries in plain loops, from fields at the points. It throws if the
// function of `linear` is not linear in its first field. It must not outlive the device.
Reference diagonal_reference(const ElementProblem& diagonal, const ElementProblem& linear,
                             const BuildTools& tools);

}  // namespace semtune::core
