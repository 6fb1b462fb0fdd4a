#pragma once

#include <filesystem>

#include "cache/entry.hpp"

namespace semtune::core {

// Holds the kernel that was chosen for a problem, with its code.
struct Decision {
  Entry entry;
  Binary binary;
  std::filesystem::path file;  // empty if it is in no cache
  bool short_of_time = false;  // time_limit is a reason why the entry is provisional

  [[nodiscard]] bool has_passed() const { return entry.code_hash == hash_of(binary.code); }
};

}  // namespace semtune::core
