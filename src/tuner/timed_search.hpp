// Runs a searcher that needs times. The compilers work on what it has proposed, while the device
// verifies and times what they have finished.
#pragma once

#include "tuner/search_history.hpp"

namespace semtune::core {

// Gives nothing if the request's searcher needs no times. Throws NoKernelWorks if nothing passes.
std::optional<SearchHistory> search_by_times(const Request& request, Context& context,
                                             int size_class, const Deadline& deadline);

}  // namespace semtune::core
