#pragma once

#include "tuner/context.hpp"
#include "tuner/decision.hpp"

namespace semtune::core {

// Throws if the problem reads through a numbering, and the caller has set none. Only the offline
// job can do without one.
void require_numbering(const Problem& problem);

// Gives the kernel the tables of the caller's numbering, and checks it on a part of that mesh.
// Returns the count to launch it on.
std::int64_t bind_to_callers_mesh(Kernel& kernel, const Request& request, Context& context,
                                  const Decision& decision);

}  // namespace semtune::core
