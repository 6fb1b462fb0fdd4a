// Makes test data from the values that an operator is first applied to, since a QFunction may have
// no result for random ones.
#pragma once

#include "common/arrays.hpp"
#include "libceed/description.hpp"

namespace semtune::ceed {

// Gives a few elements, with the components interleaved. A null array counts as zeros. Each value
// is changed a little, since zeros, constants and equal elements would hide a kernel's faults.
std::vector<double> sample_of(const Operand& operand, const CeedScalar* array,
                              const adapter::ArrayAccess& access, unsigned seed);

// Gives what an output starts from. Some elements are zero, which shows the digits of a small
// result, and the others show that it is added.
std::vector<double> start_of(const Operand& output);

}  // namespace semtune::ceed
