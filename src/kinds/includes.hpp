#pragma once

#include <filesystem>

#include "support/keywords.hpp"

namespace semtune::core {

constexpr std::size_t max_source_bytes = std::size_t{1} << 20U;

// Gives the same text, and so the same key, whichever editor saved it. Throws if it is too long.
std::string clean_source(std::string_view text);

// Puts the files that a user's source includes into its text, so that they are in the key and in a
// request file. Throws if a file is missing, unless an #if may leave it out, or if the text is then
// too long. A name in quotes is first sought in the source's own folder, if it has one. The usual
// headers for numbers, and those that are `provided`, are left out.
std::string expand_includes(const std::string& name, const std::string& source,
                            const std::filesystem::path& own_folder,
                            const std::vector<std::filesystem::path>& folders,
                            const Words& provided = {});

}  // namespace semtune::core
