#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "model/element_size.hpp"
#include "support/error.hpp"

namespace semtune::core {

constexpr int min_lx = 2;
constexpr int max_lx = 24;

inline void check_lx(std::int64_t lx, const char* name = "lx") {
  if (lx < min_lx || lx > max_lx) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} is {}, but must be from {} to {}", name, lx, min_lx, max_lx);
  }
}

inline void check_dim(std::int64_t dim) {
  if (dim < 1 || dim > 3) fail(SEMTUNE_BAD_ARGUMENT, "dim is {}, but must be 1, 2 or 3", dim);
}

// Stands for a table of numbers, such as a basis, by its name and the hash of its values.
struct HashedTable {
  static constexpr const char* callers_own = "own";  // the name of a table that the caller gave
  static constexpr const char* of_source =
      "declaration";  // it stands for the code of a user's operator
  // Only a user's whole kernel has this. It stands for the strategies that its sizes allow.
  static constexpr const char* of_rules = "require";

  std::string name;
  std::string hash;

  auto operator<=>(const HashedTable&) const = default;
};

// Holds the values that a kernel is compiled for. Each but lx has the name of the option that sets
// it, so that an imported plan can restore them.
struct Parameters {
  std::map<std::string, int> integers;
  std::map<std::string, HashedTable> tables;

  // The argument of tune_or_load, which is 0 for an operator that has no such size.
  [[nodiscard]] int lx() const { return integers.contains("lx") ? integers.at("lx") : 0; }
  // The key has dim only where it is not 3.
  [[nodiscard]] ElementSize element_size() const {
    return {.lx = lx(), .dim = integers.contains("dim") ? integers.at("dim") : 3};
  }
  void set_element_size(ElementSize size) {
    integers["lx"] = size.lx;
    if (size.dim != 3) integers["dim"] = size.dim;
  }

  [[nodiscard]] std::string name_of_table(const std::string& table) const {
    return tables.contains(table) ? tables.at(table).name : "";
  }

  auto operator<=>(const Parameters&) const = default;
};

}  // namespace semtune::core
