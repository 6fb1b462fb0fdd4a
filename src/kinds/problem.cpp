#include "kinds/problem.hpp"

namespace semtune::core {

std::string Problem::title() const {
  std::string text = fmt::format("{} {}", name, name_of(precision));
  for (const auto& [parameter, value] : parameters.integers) {
    text += fmt::format(" {} {}", parameter, value);
  }
  return text;
}

}  // namespace semtune::core
