#pragma once

#include <string>
#include <string_view>

namespace semtune::neko {

// Neko reads its case with JSON-Fortran, which takes more than JSON: comments, a comma at the end
// of a list, numbers as Fortran writes them, and any bytes in a string. This gives the same values
// as JSON, on the same lines. What Neko refuses is left as it is, for the parser to report.
std::string strict_json(std::string_view text);

}  // namespace semtune::neko
