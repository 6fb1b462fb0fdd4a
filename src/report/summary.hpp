#pragma once

#include <string>
#include <vector>

#include "cache/entry.hpp"

namespace semtune::core {

// The HTML that opens the report: what is tuned, and what looks wrong.
std::string report_summary(const std::vector<Entry>& entries);

}  // namespace semtune::core
