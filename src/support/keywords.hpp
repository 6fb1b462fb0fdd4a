// Enumerations that users and files spell out. Each has a function `words` that lists its values'
// spellings in order.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace semtune::core {

using Words = std::vector<std::string>;

template <class Enum>
std::string name_of(Enum value) {
  return words(value).at(static_cast<std::size_t>(value));
}

template <class Enum>
Enum parse_keyword(std::string_view text) {
  const Words valid = words(Enum{});
  const auto found = std::ranges::find(valid, keyword_of(text));
  if (found == valid.end()) fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not one of {}", text, join(valid));
  return static_cast<Enum>(found - valid.begin());
}

}  // namespace semtune::core
