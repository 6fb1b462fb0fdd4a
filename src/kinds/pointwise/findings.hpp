// Has the compiler check that a user's function takes the arrays that were declared, and sets no
// term that was not declared. No test data has a part in this.
#pragma once

#include "kinds/pointwise/problem.hpp"

namespace semtune::core {

Source declaration_check_source(const PointwiseProblem& problem, const Target& target);

// Throws, in the user's terms, what the compiled check has found.
void require_no_findings(const Declaration& op, const Binary& check);

}  // namespace semtune::core
