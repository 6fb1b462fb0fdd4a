#pragma once

#include "kinds/family.hpp"

namespace semtune::core {

Family groups_family();
Family exchange_family();

}  // namespace semtune::core
