// Puts a kernel's source together from the embedded files of kernels/.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "model/problem.hpp"
#include "model/target.hpp"

namespace semtune::core {

// By path under kernels/.
using KernelFiles = std::map<std::string_view, std::string_view>;

// Defined in a file that the build writes.
const KernelFiles& kernel_files();

Source assemble_source(const Problem& problem, const Target& target, const Strategy& strategy,
                       const LaunchShape& shape);

// The same for every lx, so that one binary serves them all.
Source assemble_ceiling_source(const Problem& problem, const Target& target,
                               const Strategy& strategy, const LaunchShape& shape);

// The unit in which the compiler checks a user's function against its declaration.
Source assemble_declaration_check(const Problem& problem, const Target& target);

// Changes with the platform, the families, and this operator's source and declaration, its ranges
// and tolerance included.
std::string kernels_hash(const Operator& op, const KernelFiles& files = kernel_files());

}  // namespace semtune::core
