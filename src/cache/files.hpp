// How the cache touches the file system. Many processes, on many hosts, may share one.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/file.hpp"

namespace semtune::core {

void make_folders(const std::filesystem::path& folder);

// The list is sorted, and is empty if the folder cannot be read.
std::vector<std::filesystem::path> children(const std::filesystem::path& folder);

// A new name beside the file, `.<16 hexadecimal digits>.tmp`.
std::filesystem::path temporary_beside(const std::filesystem::path& file);

// Writes under a unique name, syncs and renames, so that a reader sees all or nothing. Makes the
// folders. Nothing is world-writable, whatever the umask.
void write_whole(const std::filesystem::path& path, std::string_view bytes, mode_t mode = 0664,
                 const std::function<void(const File&)>& prepare = {});

// Returns nothing if there is no such file. Any other failure throws.
std::optional<std::string> read_if_present(const std::filesystem::path& path, std::size_t limit);

// Throws if anyone may write to the file, or to a folder from `root` down to it.
void check_not_world_writable(const std::filesystem::path& root,
                              const std::filesystem::path& relative);

}  // namespace semtune::core
