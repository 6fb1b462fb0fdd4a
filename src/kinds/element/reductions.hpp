// What an element operator's reductions add to its kernels. kernels/element/totals.h and
// kernels/pointwise/accumulator.h have the same sizes.
#pragma once

#include "kinds/pointwise/declaration.hpp"
#include "model/schedule.hpp"

namespace semtune::core {

// The size of the workspace, in doubles.
std::int64_t accumulator_values(const Declaration& op);

// Adds the slots in shared memory, and the launch that writes the results.
Schedule with_reductions(const Declaration& op, Schedule schedule);

}  // namespace semtune::core
