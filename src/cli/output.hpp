// The files that a user names for a command's results.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace semtune::cli {

// Follows symbolic links to a plain file, which need not exist yet. Returns nothing for a stream,
// such as a pipe or /dev/stdout.
std::optional<std::filesystem::path> plain_file_at(const std::filesystem::path& path);

// Makes the file's folder. A plain file is replaced whole or not at all, and keeps its permissions.
void write_output(const std::filesystem::path& path, std::string_view bytes);

}  // namespace semtune::cli
