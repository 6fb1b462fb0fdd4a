// Checking, merging and pruning whole caches.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cache/entry.hpp"

namespace semtune::core {

enum class Condition : std::uint8_t {
  sound,
  no_binary,  // an entry whose winner would be rebuilt
  unused,     // a binary that no entry names: a loser, or one from `compile`
  stale,      // an entry that this release has no use for
  leftover,   // of a process that was killed or crashed, an hour ago or more
  damaged,
  unsafe,  // a binary that anyone may write to
  unreadable,
  newer
};
inline Words words(Condition /*type*/) {
  return {"sound",   "no binary", "unused",     "stale", "leftover",
          "damaged", "unsafe",    "unreadable", "newer"};
}

// Says in what condition one file of a cache is.
struct CacheFile {
  std::filesystem::path relative;
  Condition condition = Condition::sound;
  std::string reason;

  [[nodiscard]] bool is_whole() const { return condition <= Condition::unused; }
};

using StaleTest = std::function<bool(const Entry&)>;

// Every file that has a name which semtune gives, in a folder of a name which semtune gives. Any
// other is the user's, and is passed over. Throws if `root` is no folder.
std::vector<CacheFile> inspect_cache(const std::filesystem::path& root,
                                     const StaleTest& is_stale = {});

// Of those files, the ones that serve nobody. None is reached through a symbolic link, which may
// lead to a folder that is not this cache's alone.
std::vector<CacheFile> files_to_prune(const std::filesystem::path& root, const StaleTest& is_stale);

// Removes them, and returns those that it has removed. It spares a binary that an entry has come to
// name in the meantime.
std::vector<CacheFile> prune_files(const std::filesystem::path& root, std::vector<CacheFile> files);

// Copies a whole file from one cache to another, unless that has a whole or newer one of the name.
bool merge_file(const std::filesystem::path& from, const std::filesystem::path& to,
                const CacheFile& file);

}  // namespace semtune::core
