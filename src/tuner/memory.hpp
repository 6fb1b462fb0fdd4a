// Remembers the decisions of this process. It holds bytes and not modules, so it belongs to no
// device or context.
#pragma once

#include <optional>

#include "tuner/context.hpp"
#include "tuner/decision.hpp"

namespace semtune::core {

// A decision that is provisional, or that was made for another key for lack of time or memory, is a
// stopgap. A second race might choose a kernel with other bits, so the process keeps a stopgap too,
// until a call raises one of the limits that it was made under. It is a miss under load-only.
void remember_decision(const Request& request, const Context& context, const Key& key,
                       const Decision& decision, bool is_stopgap);

std::optional<Decision> recall_decision(const Request& request, const Context& context,
                                        const Key& key, std::optional<Effort> effort);

}  // namespace semtune::core
