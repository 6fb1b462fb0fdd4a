// Finds slips in a user's function by running it, where the compiler's check cannot see them.
#pragma once

#include "kinds/pointwise/plain_kernel.hpp"

namespace semtune::core {

// Throws if the function reads outside a table, or never gives an output a value. `results` is what
// the kernel has made of `arrays`.
void probe_function(const PointwiseProblem& problem, PlainKernel& kernel, std::int64_t count,
                    const PlainKernel::Arrays& arrays, const PlainKernel::Arrays& results);

}  // namespace semtune::core
