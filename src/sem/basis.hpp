#pragma once

#include "model/basis.hpp"
#include "model/keywords.hpp"

namespace semtune::core {

// Correct to the last bit or so, exactly symmetric, and the same on every host.
Basis make_basis(BasisKind kind, int lx);

}  // namespace semtune::core
