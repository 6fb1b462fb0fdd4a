#pragma once

#include "kinds/problem.hpp"
#include "model/settings.hpp"

namespace semtune::core {

// A pin for a name that is no built-in operator's may be misspelt, or may be for an operator of the
// user's that is still to come. This notes the names in a call's pins and its problem's own, and
// the process warns as it exits of those that no problem has had.
void note_scopes_of_pins(const Settings& settings, const Problem& problem);

}  // namespace semtune::core
