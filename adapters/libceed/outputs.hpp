// Looks at the output vectors of any operator, whoever serves it.
#pragma once

#include "libceed/api.hpp"

namespace semtune::ceed {

// Lists the vector of each output, which may be CEED_VECTOR_ACTIVE. The operator may be a
// composite.
std::vector<CeedVector> output_vectors_of(CeedOperator op);

// Zeroes what CeedOperatorApply does ahead of adding to it.
void clear_outputs(CeedOperator op, CeedVector out);

}  // namespace semtune::ceed
