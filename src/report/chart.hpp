// SVG for the report and the docs. It follows the reader's light or dark scheme.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace semtune::core {

// Escapes the text for HTML or SVG.
std::string escaped(std::string_view text);

// Holds one line of a chart.
struct Series {
  std::string name;
  std::map<int, double> fractions;  // by lx
};

// The fraction of the ceiling against lx. Needs at least one point.
std::string fraction_chart(const std::string& title, const std::vector<Series>& series);

}  // namespace semtune::core
