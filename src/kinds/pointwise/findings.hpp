// Has the compiler check that a user's function takes the arrays that were declared, reads only
// what they have, and sets each output but no term that was not declared. No test data has a part
// in this.
#pragma once

#include "kinds/pointwise/problem.hpp"

namespace semtune::core {

Source declaration_check_source(const PointwiseProblem& problem, const Target& target);

// Throws, in the user's terms, what the compiled check has found.
void require_no_findings(const PointwiseProblem& problem, const Binary& check);

[[noreturn]] void refuse_read_outside_table(const Declaration& op, std::size_t input);
[[noreturn]] void refuse_undeclared_term(const Declaration& op, const ArraySpec& output);

}  // namespace semtune::core
