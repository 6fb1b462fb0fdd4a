#pragma once

#include "kinds/vector/problem.hpp"

namespace semtune::core {

// The values have either sign and none is small, so that a single one that is missed shows.
std::unique_ptr<TestData> make_vector_test_data(const VectorProblem& problem);

}  // namespace semtune::core
