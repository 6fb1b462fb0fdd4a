#pragma once

#include "tuner/context.hpp"
#include "tuner/decision.hpp"

namespace semtune::core {

// Throws if the problem reads through a numbering, and the caller has set none. Only the offline
// job can do without one.
void require_numbering(const Problem& problem);

// Loads the kernel with the tables of the caller's numbering, and checks it there. If there is too
// little memory for the check, it warns. Throws SEMTUNE_VERIFY_FAILED if the kernel is wrong.
Kernel load_on_callers_mesh(const Request& request, Context& context, const Decision& decision,
                            const TestData& data);

}  // namespace semtune::core
