#include "kinds/pointwise/source_tokens.hpp"

#include <algorithm>
#include <locale>

#include "model/keywords.hpp"

namespace semtune::core {
namespace {

// The length up to and including `end`, or else of the whole text.
std::size_t length_through(std::string_view text, std::size_t from, std::string_view end) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

// The same for a character that a backslash can escape.
std::size_t length_through_unescaped(std::string_view text, char end) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != end) at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

// The length of the space, comment, literal, attribute or directive that the text starts with.
std::size_t length_to_skip(std::string_view text) {
  if (text.starts_with("//") || text.starts_with('#')) return length_through_unescaped(text, '\n');
  if (text.starts_with("/*")) return length_through(text, 2, "*/");
  if (text.starts_with("[[")) return length_through(text, 2, "]]");
  if (text.starts_with('"') || text.starts_with('\''))
    return length_through_unescaped(text, text[0]);
  return std::isspace(text[0], std::locale::classic()) ? 1 : 0;
}

// A name or a number is one token, and so is any other character.
std::size_t length_of_token(std::string_view text) {
  const auto& ascii = std::locale::classic();
  const bool number = std::isdigit(text[0], ascii);
  const auto* const end = std::ranges::find_if_not(
      text, [&](char c) { return c == '_' || std::isalnum(c, ascii) || (number && c == '\''); });
  return std::max<std::size_t>(1, end - text.begin());
}

std::vector<std::string_view> tokens_of(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    std::size_t length = length_to_skip(source);
    if (length == 0) {
      length = length_of_token(source);
      tokens.push_back(source.substr(0, length));
    }
    source.remove_prefix(length);
  }
  return tokens;
}

// From the first token of a list in parentheses. Leaves `at` on the token after the list.
std::vector<Words> read_list(const std::vector<std::string_view>& tokens, std::size_t& at) {
  std::vector<Words> items;
  for (int depth = 0; at < tokens.size();) {
    const std::string_view token = tokens[at++];
    if (token == "(" || token == "{") ++depth;
    if ((token == ")" || token == "}") && --depth < 0) break;
    if (items.empty()) items.emplace_back();
    if (token == "," && depth == 0) {
      items.emplace_back();
    } else {
      items.back().emplace_back(token);
    }
  }
  return items;
}

}  // namespace

std::vector<std::vector<Words>> parameters_in_definitions(std::string_view source,
                                                          std::string_view function) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  std::vector<std::vector<Words>> definitions;
  // A function of that name in a namespace or a class is not the one that is called.
  int braces = 0;
  for (std::size_t at = 0; at + 1 < tokens.size();) {
    const std::string_view token = tokens[at++];
    if (token == "{") ++braces;
    if (token == "}") --braces;
    if (braces != 0 || token != function || tokens[at] != "(") continue;
    std::vector<Words> parameters = read_list(tokens, ++at);
    const std::string_view next = at < tokens.size() ? tokens[at] : "";
    if (next == "{" || next == "noexcept" || next == "-")
      definitions.push_back(std::move(parameters));
  }
  return definitions;
}

}  // namespace semtune::core
