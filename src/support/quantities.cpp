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

std::optional<double> amount_of(const std::string& text, const Units& units) {
  if (text == "none") return unlimited;
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto unit = units.find(trim({end, text.data() + text.size()}));
  if (error != std::errc{} || unit == units.end() || !std::isfinite(number) || number < 0)
    return std::nullopt;
  return number * unit->second;
}

std::optional<double> clock_seconds(const std::string& text) {
  const std::vector<std::string> parts = split(text, ':');
  if (parts.size() > 3 || std::ranges::count(text, ':') + 1 != std::ssize(parts))
    return std::nullopt;
  double seconds = 0;
  for (const std::string& part : parts) {
    const std::int64_t count = parse_integer(part).value_or(-1);
    if (count < 0) return std::nullopt;
    seconds = 60 * seconds + static_cast<double>(count);
  }
  return seconds;
}

}  // namespace

double parse_bytes(std::string_view text) {
  Units units{{"", 1}, {"b", 1}};
  double scale = 1;
  for (const std::string prefix : {"k", "m", "g", "t"})
    units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = scale *= 1024;
  const auto bytes = amount_of(keyword_of(text), units);
  if (!bytes) fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not a size such as 512M or 2G, or none", text);
  return *bytes;
}

double parse_seconds(std::string_view text) {
  const Units units{{"", 1},   {"ms", 1e-3}, {"s", 1},   {"sec", 1},
                    {"m", 60}, {"min", 60},  {"h", 3600}};
  const std::string keyword = keyword_of(text);
  const auto seconds =
      keyword.find(':') != std::string::npos ? clock_seconds(keyword) : amount_of(keyword, units);
  if (!seconds)
    fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not a time such as 30s, 10m or 1:30:00, or none", text);
  return *seconds;
}

double parse_fraction(std::string_view text) {
  const auto fraction = amount_of(keyword_of(text), {{"", 1}, {"%", 0.01}});
  if (!fraction) fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not a fraction such as 20%, or none", text);
  return *fraction;
}

}  // namespace semtune::core
