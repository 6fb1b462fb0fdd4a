// The vector kind: kernels on plain arrays, such as axpy and dot.
#pragma once

#include "kinds/kind.hpp"
#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

Kind vector_kind();

// Makes a user's vector kernel known to the tuner.
Operator as_vector_operator(const Declaration& op);

}  // namespace semtune::core
