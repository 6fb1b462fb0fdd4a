// The element kind: operators on hexahedra of lx³ points, such as ax_helm.
#pragma once

#include "kinds/element/operator.hpp"
#include "kinds/kind.hpp"

namespace semtune::core {

Kind element_kind();

// Makes a built-in or a user's operator known to the tuner.
Operator as_operator(const ElementOperator& op);

}  // namespace semtune::core
