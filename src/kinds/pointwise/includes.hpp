#pragma once

#include <filesystem>

#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

constexpr std::size_t max_source_bytes = std::size_t{1} << 20U;

// Gives the same text, and so the same key, whichever editor saved it. Throws if it is too long.
std::string clean_source(std::string_view text);

// Puts the files that a user's source includes into its text, so that they are in the key and in a
// request file. Throws if a file is missing, unless an #if may leave it out, or if the text is then
// too long.
std::shared_ptr<const Declaration> with_includes(std::shared_ptr<const Declaration> op,
                                                 const std::vector<std::filesystem::path>& folders);

}  // namespace semtune::core
