#include "support/text.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <locale>
#include <ranges>

namespace semtune::core {

std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  const auto first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::string keyword_of(std::string_view text) {
  std::string keyword(trim(text));
  std::use_facet<std::ctype<char>>(std::locale::classic())
      .tolower(keyword.data(), keyword.data() + keyword.size());
  return keyword;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto range : std::views::split(text, separator)) {
    if (const auto part = trim({range.begin(), range.end()}); !part.empty()) {
      parts.emplace_back(part);
    }
  }
  return parts;
}

std::string_view next_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

bool is_identifier(std::string_view text) {
  const auto& ascii = std::locale::classic();
  return !text.empty() && text.size() <= 64 && !std::isdigit(text.front(), ascii) &&
         std::ranges::all_of(text, [&](char c) { return c == '_' || std::isalnum(c, ascii); });
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  text = trim(text);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

std::string environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? std::string(trim(value)) : std::string();
}

std::string hash_of(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string hash_of_pieces(std::span<const std::string_view> pieces) {
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  for (const std::string_view piece : pieces)
    XXH3_64bits_update(&state, piece.data(), piece.size());
  return fmt::format("{:016x}", XXH3_64bits_digest(&state));
}

std::uint64_t hash_of_integer(std::int64_t value) { return XXH3_64bits(&value, sizeof(value)); }

bool is_hash(std::string_view text) {
  return text.size() == 16 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace semtune::core
