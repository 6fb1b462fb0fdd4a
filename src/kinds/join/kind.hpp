// The join kind: kernels that combine the points of a node in place, or move nodes between ranks.
#pragma once

#include "kinds/kind.hpp"

namespace semtune::core {

Kind join_kind();

}  // namespace semtune::core
