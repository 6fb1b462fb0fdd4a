#pragma once

#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

std::vector<Declaration> built_in_element_operators();

}  // namespace semtune::core
