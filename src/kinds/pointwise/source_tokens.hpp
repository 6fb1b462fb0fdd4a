#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace semtune::core {

// For each definition of this function in a C++ source, the tokens of each parameter. Comments,
// literals, attributes and the preprocessor's lines are left out, and macros are not expanded.
std::vector<std::vector<std::vector<std::string>>> parameters_in_definitions(
    std::string_view source, std::string_view function);

}  // namespace semtune::core
