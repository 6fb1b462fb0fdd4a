#pragma once

#include "tuner/job.hpp"

namespace semtune::core {

// Throws, in the user's terms, if an operator of their own does not compile, does not take the
// arrays that were declared, or sets a term that was not declared. No test data has a part in this.
void check_declaration(Job& job);

// Throws the same from the binary of assemble_declaration_check.
void require_no_findings(const Operator& op, const Binary& check);

}  // namespace semtune::core
