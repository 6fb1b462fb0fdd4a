#pragma once

#include "kinds/problem.hpp"

namespace semtune::core {

// Plain streaming kernels with the problem's reads and writes. They suit a problem whose large
// arrays all grow with its elements.
std::vector<Ceiling> streaming_ceilings(const Problem& problem, const Target& target);

}  // namespace semtune::core
