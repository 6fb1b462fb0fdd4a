#pragma once

#include "kinds/element/problem.hpp"

namespace semtune::core {

// Curved elements and random fields, with the reference's results for them. So many elements, from
// the first, are left out of the kernel's list, and must stay as they were.
std::unique_ptr<TestData> make_element_test_data(const ElementProblem& problem,
                                                 const Reference& reference, int left_out = 0);

}  // namespace semtune::core
