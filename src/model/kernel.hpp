// A kernel on its way from strategy to binary.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "model/schedule.hpp"

namespace semtune::core {

struct Family;

// Names one way to run an operator: a family, and a value for each of its knobs.
struct Strategy {
  std::string family;
  std::map<std::string, int> knobs;
  std::shared_ptr<const Family> own_family;  // null unless it is that of a user's kernel

  [[nodiscard]] int operator[](const std::string& knob) const { return knobs.at(knob); }
  bool operator==(const Strategy& other) const {
    return family == other.family && knobs == other.knobs;
  }
};

// One self-contained translation unit that defines a kernel.
using Source = std::string;

// A source with this line lets the compiler fuse products and sums.
inline bool allows_contraction(std::string_view source) {
  return source.substr(0, source.find("#line")).find("#define SEMTUNE_KNOB_CONTRACT 1\n") !=
         std::string_view::npos;
}

// A source whose outputs are summed to the nodes defines a second kernel, of this name.
constexpr const char* node_sum_kernel = "sum_to_nodes";

// The source of a user's kernel ends with this line. The lines after it name its entries, which are
// the kernels that it launches, and then its symbols in constant memory.
constexpr std::string_view start_of_entries = "#line 1 \"description\"\n";
std::string entry_line(std::size_t number, const std::string& name);
// Gives their names in C++. Any other source has none.
std::vector<std::string> entries_in(std::string_view source);

// Holds a kernel that is ready to compile.
struct Candidate {
  Strategy strategy;
  Schedule schedule;
  Source source;
};

// Says what a compiled kernel needs per thread.
struct Resources {
  int registers = 0;
  int scratch_bytes = 0;

  bool operator==(const Resources&) const = default;
};

// Holds a compiled kernel.
struct Binary {
  std::string code;
  std::string source_hash;
  std::string compiler;
  Resources resources;
  std::vector<std::string> entries;  // as the linker names them
};

}  // namespace semtune::core
