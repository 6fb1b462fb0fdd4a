// The vector kind: streams, reductions and clusters on plain arrays, such as axpy and dot.
#pragma once

#include "kinds/kind.hpp"

namespace semtune::core {

Kind vector_kind();

}  // namespace semtune::core
