// Finds which of semtune's nodes and points a basis of libCEED has, from its matrices.
#pragma once

#include <optional>

#include "libceed/api.hpp"

namespace semtune::ceed {

// Names the nodes of an operator's fields, and the points at which it is evaluated.
struct Rules {
  Basis nodes, points;
};

// Gives the factor from what semtune evaluates in this mode to what libCEED does, or nothing if the
// basis has other rules. It is 1 unless an element reaches from 0 to 1, as in MFEM.
std::optional<double> scale_of(CeedBasis tensor_basis, CeedEvalMode mode, Rules rules);

}  // namespace semtune::ceed
