#include "cli/table.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace semtune::cli {
namespace {

using core::Json;

std::string cell_of(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_number_float()) {
    const double number = value;
    return std::abs(number) >= 100 ? fmt::format("{:.1f}", number) : fmt::format("{:.3g}", number);
  }
  // Text from a cache file must not steer the terminal.
  std::string text = value.is_string() ? value.get<std::string>() : core::json_text(value);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

}  // namespace

void print_rows(const Rows& rows, const std::vector<std::string>& columns, bool json) {
  if (json) {
    std::cout << core::json_text(rows, 2) << '\n';
    return;
  }
  if (rows.empty()) return;
  std::vector<std::string> lines(rows.size() + 1);
  for (const std::string& column : columns) {
    std::vector<std::string> cells{column};
    bool present = false;
    bool numbers = false;
    for (const Json& row : rows) {
      const Json value = row.value(column, Json());
      present = present || !value.is_null();
      numbers = numbers || value.is_number();
      cells.push_back(cell_of(value));
    }
    if (!present) continue;
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t n = 0; n < cells.size(); ++n) {
      lines[n] += numbers ? fmt::format("{:>{}}  ", cells[n], width)
                          : fmt::format("{:<{}}  ", cells[n], width);
    }
  }
  for (const std::string& line : lines) {
    std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

}  // namespace semtune::cli
