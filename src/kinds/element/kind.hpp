// The element kind: operators on hexahedra of lx³ points, such as ax_helm.
#pragma once

#include "kinds/kind.hpp"
#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

Kind element_kind();

// Makes a user's operator known to the tuner.
Operator as_element_operator(const Declaration& op);

}  // namespace semtune::core
