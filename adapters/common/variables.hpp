// Reads an adapter's environment variables as semtune reads its own.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace semtune::adapter {

// The value without the spaces around it. It is empty if the variable is unset.
std::string variable(const char* name);

std::string lower_case(std::string text);

// Gives nothing unless the whole text is a number that is whole and not negative.
std::optional<int> count_in(std::string_view text);

}  // namespace semtune::adapter
