#pragma once

#include <string>
#include <vector>

#include "cache/entry.hpp"

namespace semtune::core {

// One self-contained HTML page, with a section for each device and operator. It has no script.
std::string report_page(const std::vector<Entry>& entries);

}  // namespace semtune::core
