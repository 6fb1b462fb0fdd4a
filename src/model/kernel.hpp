// A kernel on its way from strategy to binary.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "model/schedule.hpp"

namespace semtune::core {

// Names one way to run an operator: a family, and a value for each of its knobs.
struct Strategy {
  std::string family;
  std::map<std::string, int> knobs;

  [[nodiscard]] int operator[](const std::string& knob) const { return knobs.at(knob); }
  bool operator==(const Strategy&) const = default;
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
};

}  // namespace semtune::core
