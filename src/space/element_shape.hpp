// What the element families ask of an operator and its basis. kernels/families/shape.h agrees.
#pragma once

#include "space/family.hpp"

namespace semtune::core {

// Every output counts if any has fluxes.
int flux_slots(const Operator& op);
// Every output counts if any has both fluxes and a direct term.
int direct_slots(const Operator& op);
// Gradients and fluxes share their storage.
int slots(const Operator& op);

// Whether D(i,l) = -D(n-1-i, n-1-l), to rounding.
bool allows_even_odd(const Problem& problem);
// Throws SEMTUNE_BAD_PIN if `evenodd` is set without that.
void check_even_odd(const Problem& problem, const Strategy& strategy);

}  // namespace semtune::core
