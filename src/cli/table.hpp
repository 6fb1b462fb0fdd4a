#pragma once

#include <string>
#include <vector>

#include "support/json.hpp"

namespace semtune::cli {

using Rows = std::vector<core::Json>;

// Prints to standard output every field as one JSON array, or these columns as a table. A column
// that no row has is left out.
void print_rows(const Rows& rows, const std::vector<std::string>& columns, bool json);

}  // namespace semtune::cli
