#include "neko/case_file/strict_json.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <optional>

namespace semtune::neko {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

// Takes up to `most` characters that are among `these` off the front of the text.
std::string_view take_among(std::string_view& text, std::string_view these,
                            std::size_t most = std::string_view::npos) {
  const std::string_view taken = text.substr(0, std::min(most, text.find_first_not_of(these)));
  text.remove_prefix(taken.size());
  return taken;
}

// Fortran also has +7, 007, 7., .5, 1d-3 and 1.0-3. A real stays a real.
std::optional<std::string> json_number(std::string_view text) {
  std::string number = take_among(text, "+-", 1) == "-" ? "-" : "";
  const bool has_zeros = !take_among(text, "0").empty();
  const std::string_view whole = take_among(text, digits);
  const bool has_point = !take_among(text, ".", 1).empty();
  const std::string_view fraction = take_among(text, digits);
  if (!has_zeros && whole.empty() && fraction.empty()) return std::nullopt;
  number += whole.empty() ? "0" : whole;
  if (has_point) number += fmt::format(".{}", fraction.empty() ? "0" : fraction);
  if (text.empty()) return number;
  take_among(text, "eEdD", 1);
  const std::string_view sign = take_among(text, "+-", 1);
  const std::string_view exponent = take_among(text, digits);
  if (exponent.empty() || !text.empty()) return std::nullopt;
  return fmt::format("{}e{}{}", number, sign, exponent);
}

// Blanks within a number do not count.
std::string take_number(std::string_view& text) {
  const std::string_view written = take_among(text, "0123456789+-.eEdD \t");
  std::string packed(written);
  std::erase_if(packed, [](char c) { return c == ' ' || c == '\t'; });
  std::string number = json_number(packed).value_or(std::string(written));
  number.resize(std::max(number.size(), written.size()), ' ');
  return number;
}

// Control characters do not count, and neither do blanks at the end, since Fortran compares without
// them. Each byte stands for one character, whatever the encoding is.
std::string take_string(std::string_view& text) {
  std::string string = "\"";
  std::string line_ends;
  bool escaped = false;
  for (text.remove_prefix(1); !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (c == '"' && !escaped) {
      text.remove_prefix(1);
      return string.substr(0, string.find_last_not_of(' ') + 1) + c + line_ends;
    }
    if (c == '\n') line_ends += c;
    if (is_control(c)) continue;
    const auto byte = static_cast<unsigned char>(c);
    string += byte < 0x80 ? std::string(1, c) : fmt::format("\\u{:04x}", byte);
    escaped = c == '\\' && !escaped;
  }
  return string;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  return line;
}

}  // namespace

std::string strict_json(std::string_view text) {
  std::string json;
  auto comma = std::string::npos;
  while (!text.empty()) {
    const char c = text.front();
    if (c == '/' || c == '!' || c == '#') {
      take_line(text);
      continue;
    }
    if (c == ' ' || is_control(c)) {
      json += c == '\n' ? c : ' ';
      text.remove_prefix(1);
      continue;
    }
    if ((c == '}' || c == ']') && comma != std::string::npos) json[comma] = ' ';
    comma = c == ',' ? json.size() : std::string::npos;
    if (c == '"') {
      json += take_string(text);
    } else if (c == '+' || c == '-' || c == '.' || digits.find(c) != std::string_view::npos) {
      json += take_number(text);
    } else {
      json += c;
      text.remove_prefix(1);
    }
  }
  return json;
}

}  // namespace semtune::neko
