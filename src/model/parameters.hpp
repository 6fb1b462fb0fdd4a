#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "support/error.hpp"

namespace semtune::core {

constexpr int min_lx = 2;
constexpr int max_lx = 24;

inline void check_lx(std::int64_t lx, const char* name = "lx") {
  if (lx < min_lx || lx > max_lx) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} is {}, but must be from {} to {}", name, lx, min_lx, max_lx);
  }
}

// Stands for a table of numbers, such as a basis, by its name and the hash of its values.
struct HashedTable {
  static constexpr const char* callers_own = "own";  // the name of a table that the caller gave
  static constexpr const char* of_source =
      "declaration";  // it stands for the code of a user's operator

  std::string name;
  std::string hash;

  bool operator==(const HashedTable&) const = default;
};

// Holds the values that a kernel is compiled for. Each but lx has the name of the option that sets
// it, so that an imported plan can restore them.
struct Parameters {
  std::map<std::string, int> integers;
  std::map<std::string, HashedTable> tables;

  // The argument of tune_or_load, which is 0 for an operator that has no such size.
  [[nodiscard]] int lx() const { return integers.contains("lx") ? integers.at("lx") : 0; }
  [[nodiscard]] std::string name_of_table(const std::string& table) const {
    return tables.contains(table) ? tables.at(table).name : "";
  }

  bool operator==(const Parameters&) const = default;
};

}  // namespace semtune::core
