// From candidates to a decision: verify, calibrate, race, choose.
#pragma once

#include "tuner/candidate_set.hpp"

namespace semtune::core {

// Throws SEMTUNE_NO_MEMORY if the class does not fit.
Decision search(const Request& request, Context& context, int size_class);

// Verifies one kernel, and does not time it. With `size_class`, and the memory for it, the kernel
// is checked at that size too. On a device too full to verify at all, it warns and gives a
// provisional decision. Throws NoKernelWorks if the kernel fails.
Decision verify_alone(const Request& request, Context& context, const BuildResult& built,
                      const Key& key, std::optional<int> size_class = std::nullopt);

}  // namespace semtune::core
