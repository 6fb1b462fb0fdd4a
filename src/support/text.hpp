#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace semtune::core {

std::string_view trim(std::string_view text);

// Returns the text trimmed and in lower case, whatever the locale.
std::string keyword_of(std::string_view text);

// Returns the trimmed parts that are not empty.
std::vector<std::string> split(std::string_view text, char separator);

// Removes the first line from the text, and returns it without its end.
std::string_view next_line(std::string_view& text);

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

// An identifier has up to 64 letters, digits and underscores, and does not start with a digit.
bool is_identifier(std::string_view text);

std::optional<std::int64_t> parse_integer(std::string_view text);

// The value is empty if the variable is unset or blank.
std::string environment(const std::string& name);

// Returns the XXH3 hash, as 16 hexadecimal digits.
std::string hash_of(std::string_view bytes);
std::string hash_of_pieces(std::span<const std::string_view> pieces);  // as if they were joined
std::uint64_t hash_of_integer(std::int64_t value);
bool is_hash(std::string_view text);

template <class Range>
std::vector<std::string> names_of(const Range& items) {
  std::vector<std::string> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

}  // namespace semtune::core
