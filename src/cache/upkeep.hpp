// Checking, merging and pruning whole caches.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/keywords.hpp"

namespace semtune::core {

enum class Condition : std::uint8_t {
  sound,
  no_binary,  // an entry whose winner would be rebuilt
  unused,     // a binary that no entry names: a loser, or one from `compile`
  leftover,   // of a process that was killed, an hour ago or more
  damaged,
  unsafe,  // a binary that anyone may write to
  unreadable,
  newer
};
inline Words words(Condition /*type*/) {
  return {"sound", "no binary", "unused", "leftover", "damaged", "unsafe", "unreadable", "newer"};
}

struct CacheFile {
  std::filesystem::path relative;
  Condition condition = Condition::sound;
  std::string reason;

  [[nodiscard]] bool is_whole() const { return condition <= Condition::unused; }
};

// Every file that semtune has written there; any other is passed over. Throws if it is no folder.
std::vector<CacheFile> inspect_cache(const std::filesystem::path& root);

// Copies a whole file from one cache to another, unless that has a whole or newer one of the name.
bool merge_file(const std::filesystem::path& from, const std::filesystem::path& to,
                const CacheFile& file);

}  // namespace semtune::core
