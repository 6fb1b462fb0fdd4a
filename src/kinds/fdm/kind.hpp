// The fdm kind: the fast diagonalisation, in which each element has matrices of its own.
#pragma once

#include "kinds/element/reference.hpp"
#include "kinds/kind.hpp"

namespace semtune::core {

Kind fdm_kind();

namespace reference {
void fdm(const Basis& basis, Outputs out, Inputs in);
}

}  // namespace semtune::core
