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

// The values as a list of literals of the type `real`, which lose nothing.
std::string real_literals(std::span<const double> values);

// The text of the file operator.h, through which a family includes an operator's source.
std::string operator_file(const std::string& name, const std::string& source);

// Says what goes into one translation unit.
struct SourceParts {
  std::string file;
  std::string name;  // of the kernel, unless it is the problem's
  std::string macros;
  std::map<std::string, int> knobs;
  Schedule schedule;
  const Signature* signature = nullptr;  // of the kernel, unless it is the problem's
};

// A knob that `parts` lacks is off if it is the platform's, and else makes the unit fail to
// compile.
Source assemble_source(const Problem& problem, const Target& target, const SourceParts& parts);

// Gives the hash of that source, without putting it together.
std::string hash_of_source(const Problem& problem, const Target& target, const SourceParts& parts);

// Changes with the problem's operator, and with any file that one of these families includes.
std::string kernels_hash(const Problem& problem, const std::vector<const Family*>& families,
                         const KernelFiles& files = kernel_files());

}  // namespace semtune::core
