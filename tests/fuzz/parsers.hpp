// What must hold of every parser on any bytes: it refuses them, or what it reads can be used, and
// survives being written and read again. A breach throws std::logic_error.
#pragma once

#include <array>
#include <string_view>

namespace semtune::test {

struct Parser {
  std::string_view name;
  bool (*accepts)(std::string_view bytes);
};

extern const std::array<Parser, 7> parsers;

}  // namespace semtune::test
