// Remembers what the caches' folders hold, so that a process reads each entry only once however
// often it looks through them.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "cache/entry.hpp"

namespace semtune::core {

// Holds the part of an entry that its file's name stands for, and that therefore never changes.
struct ListedEntry {
  std::filesystem::path file;
  int format = current_format;
  Key key;
  std::optional<Effort> effort;
};

using Listing = std::vector<std::shared_ptr<const ListedEntry>>;
using EntryReader = std::function<std::optional<Entry>(const std::filesystem::path&)>;

// The folder's entries whose names start with the prefix.
Listing list_folder(const std::filesystem::path& folder, const std::string& prefix,
                    const EntryReader& read);

}  // namespace semtune::core
