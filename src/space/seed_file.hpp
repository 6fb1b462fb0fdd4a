// Reads the files in kernels/seeds/. docs/dev/search.md has their format.
#pragma once

#include "kinds/family.hpp"

namespace semtune::core {

// A problem's own file comes ahead of the library's. With neither, the family has its defaults.
std::string_view seed_file_of(const Problem& problem, const Family& family);

// These two throw, with the line, if the text is malformed or names an unknown fact.
std::vector<Seed> seeds_in(std::string_view text, const Family& family, const Facts& facts);
// Gives the number of its seeds that the family keeps, if the text sets a limit.
std::optional<std::size_t> most_seeds_in(std::string_view text, const Family& family,
                                         const Facts& facts);

}  // namespace semtune::core
