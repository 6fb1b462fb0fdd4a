// Assembles the translation units that the compilers get.
#pragma once

#include <map>
#include <span>
#include <string_view>

#include "kinds/family.hpp"

namespace semtune::core {

// Everything under kernels/, by its path there. The build generates this.
using KernelFiles = std::map<std::string_view, std::string_view>;
const KernelFiles& kernel_files();

template <class Value>
std::string macro(std::string_view name, const Value& value) {
  return fmt::format("#define SEMTUNE_{} {}\n", name, value);
}

// An unsigned literal with a bit set for each item that passes the test.
template <class Items, class Test>
std::string mask_of(const Items& items, const Test& test) {
  unsigned mask = 0;
  for (unsigned n = 0; n < items.size(); ++n) {
    if (std::invoke(test, items[n])) mask |= 1U << n;
  }
  return fmt::format("{}U", mask);
}

// The values as a list of literals of the type `real`, which lose nothing.
std::string real_literals(std::span<const double> values);

// The text of the file operator.h, through which a family includes an operator's source.
std::string operator_file(const std::string& name, const std::string& source);

// Says what goes into one translation unit.
struct SourceParts {
  std::string file;
  std::string macros;
  std::map<std::string, int> knobs;
  Words knobs_left_off;
  Schedule schedule;
};

// A knob that the files mention, but that `parts` does not define, makes the unit fail to compile.
Source assemble_source(const Problem& problem, const Target& target, const SourceParts& parts);

// Changes with the problem's operator, and with any file that one of these families includes.
std::string kernels_hash(const Problem& problem, const std::vector<const Family*>& families,
                         const KernelFiles& files = kernel_files());

}  // namespace semtune::core
