// What a run of Neko will ask for, from its case file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/log.hpp"

namespace semtune::core {

constexpr std::size_t max_case_bytes = std::size_t{4} << 20U;

struct Need {
  std::string op;
  int lx = 0;
  BasisKind basis = BasisKind::gll;

  bool operator==(const Need&) const = default;
};

// Each once, the most used first. Throws SEMTUNE_BAD_ARGUMENT, naming the field at fault. A
// problem with more points than semtune serves is left out with a warning.
std::vector<Need> needs_of_case(std::string_view text, const Log& log = Log(LogLevel::off));

}  // namespace semtune::core
