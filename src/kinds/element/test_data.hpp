#pragma once

#include "kinds/element/problem.hpp"

namespace semtune::core {

// Curved elements and random fields, with the reference's results for them.
std::unique_ptr<TestData> make_element_test_data(const ElementProblem& problem,
                                                 const Reference& reference);

}  // namespace semtune::core
