// Compares the parameters of a user's function with the arrays that were declared. Whether the two
// fit is for the compiler to say (findings.hpp). This reads the source for what a compiler
// cannot tell: the parameters' names, and the words for an error.
#pragma once

#include <string>

#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

// Throws SEMTUNE_COMPILE_FAILED if the source has no `pointwise`, or if a parameter has the name of
// another array of its type. Apart from that, parameters may be named freely.
void check_parameter_names(const Declaration& op);

// Says whether the function's parameter is an array or a pointer. The outputs are numbered first.
bool takes_an_array(const Declaration& op, std::size_t number);

// Says why the function cannot be called with the declared arrays, and what it should look like.
std::string explain_wrong_parameters(const Declaration& op);

// Says that the function takes this output in a way that cannot change it.
std::string explain_copied_output(const Declaration& op, std::size_t output);

// Says that the function takes this input as a type that cannot hold its values.
std::string explain_narrowed_input(const Declaration& op, std::size_t input);

}  // namespace semtune::core
