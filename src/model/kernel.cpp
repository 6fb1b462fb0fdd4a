#include "model/kernel.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace semtune::core {

std::string entry_line(std::size_t number, const std::string& name) {
  return fmt::format("SEMTUNE_ENTRY({}, {})\n", number, name);
}

std::vector<std::string> entries_in(std::string_view source) {
  std::vector<std::string> names;
  if (!source.starts_with("#define SEMTUNE_RAW 1\n")) return names;
  for (const std::string& line : split(source.substr(source.rfind(start_of_entries)), '\n')) {
    if (!line.starts_with("SEMTUNE_ENTRY(")) continue;
    const std::size_t start = line.find(' ') + 1;
    names.push_back(line.substr(start, line.size() - start - 1));
  }
  return names;
}

}  // namespace semtune::core
