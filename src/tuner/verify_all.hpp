#pragma once

#include <string>
#include <vector>

#include "tuner/context.hpp"

namespace semtune::core {

// Says whether one kernel was right.
struct KernelVerdict {
  std::string strategy;
  std::string entry;  // the file, for a stored winner
  Verdict verdict;
};

// Runs every candidate, and every stored winner from its stored binary, against the reference.
// Those that keep the common order of sums must also agree bit for bit. A binary that is wrong is
// removed from the writable cache, and a kernel that was wrong in any check stays wrong.
std::vector<KernelVerdict> verify_all(const Request& request, Context& context);

// Does the same for just these strategies.
std::vector<KernelVerdict> verify_strategies(const Request& request, Context& context,
                                             const std::vector<Strategy>& strategies);

}  // namespace semtune::core
