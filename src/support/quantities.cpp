#include "support/quantities.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "support/deadline.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace semtune::core {
namespace {

using Units = std::map<std::string, double, std::less<>>;

bool is_spelt(std::string_view text, std::initializer_list<std::string_view> spellings) {
  return std::ranges::count(spellings, keyword_of(text)) > 0;
}

bool means_no_limit(const std::string& text) {
  return (means_off(text) && text != "0") || is_spelt(text, {"infinite", "unlimited"});
}

// Takes the plus sign and Fortran's exponent, which from_chars does not.
std::optional<double> amount_of(std::string text, const Units& units) {
  if (text.starts_with('+')) text.erase(0, 1);
  const std::size_t letter = text.find_first_not_of("-0123456789.");
  if (letter < text.size() - 1 && text[letter] == 'd') text[letter] = 'e';
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto unit = units.find(trim({end, text.data() + text.size()}));
  if (error != std::errc{} || unit == units.end() || std::isnan(number) || number < 0)
    return std::nullopt;
  return number * unit->second;
}

std::optional<double> limit_of(const std::string& text, const Units& units) {
  return means_no_limit(text) ? unlimited : amount_of(text, units);
}

// After a number of days the first part is hours. Without one the last part is seconds.
std::optional<double> clock_seconds(std::string text) {
  std::optional<std::int64_t> days;
  if (const std::size_t dash = text.find('-'); dash != std::string::npos) {
    days = parse_integer(text.substr(0, dash));
    if (!days) return std::nullopt;
    text.erase(0, dash + 1);
  }
  std::vector<std::string> parts = split(text, ':');
  if (parts.size() > 3 || std::ranges::count(text, ':') + 1 != std::ssize(parts))
    return std::nullopt;
  if (days) parts.resize(3, "0");
  double seconds = 0;
  for (const std::string& part : parts) {
    const std::int64_t count = parse_integer(part).value_or(-1);
    if (count < 0) return std::nullopt;
    seconds = 60 * seconds + static_cast<double>(count);
  }
  return seconds + 86400 * static_cast<double>(days.value_or(0));
}

}  // namespace

bool means_off(std::string_view text) {
  return is_spelt(
      text, {"off", "none", "false", ".false.", "no", "0", "null", "nil", "disable", "disabled"});
}

bool means_on(std::string_view text) {
  return is_spelt(text, {"on", "true", ".true.", "yes", "1", "enable", "enabled"});
}

std::optional<std::int64_t> parse_whole_number(std::string_view text) {
  if (const auto exact = parse_integer(text)) return exact;
  const std::optional<double> number = amount_of(keyword_of(text), {{"", 1}});
  if (!number || *number != std::floor(*number) || *number >= 0x1p63) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

double parse_bytes(std::string_view text) {
  Units units{{"", 1}, {"b", 1}};
  double scale = 1;
  for (const std::string prefix : {"k", "m", "g", "t"})
    units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = scale *= 1024;
  const auto bytes = limit_of(keyword_of(text), units);
  if (!bytes) fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not a size such as 512M or 2G, or none", text);
  return *bytes;
}

double parse_seconds(std::string_view text) {
  const Units units{{"", 1},   {"ms", 1e-3}, {"s", 1},    {"sec", 1},
                    {"m", 60}, {"min", 60},  {"h", 3600}, {"d", 86400}};
  const std::string keyword = keyword_of(text);
  std::optional<double> seconds = limit_of(keyword, units);
  if (!seconds) seconds = clock_seconds(keyword);
  if (!seconds) {
    fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not a time such as 30s, 10m, 1:30:00 or 1-12, or none",
         text);
  }
  return *seconds;
}

double parse_fraction(std::string_view text) {
  const auto fraction = limit_of(keyword_of(text), {{"", 1}, {"%", 0.01}});
  // A bare 20 would be read as 2000%, where 20% is meant.
  if (!fraction || (*fraction > 1 && *fraction != unlimited && !trim(text).ends_with('%')))
    fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not a fraction such as 20% or 0.2, or none", text);
  return *fraction;
}

}  // namespace semtune::core
