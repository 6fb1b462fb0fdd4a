#pragma once

#include "kinds/element/operator.hpp"

namespace semtune::core {

std::vector<ElementOperator> built_in_element_operators();

}  // namespace semtune::core
