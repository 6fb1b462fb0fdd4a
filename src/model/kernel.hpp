// A kernel on its way from strategy to binary.
#pragma once

#include <map>
#include <string>

#include "model/schedule.hpp"

namespace semtune::core {

// Names one way to run an operator: a family, and a value for each of its knobs.
struct Strategy {
  std::string family;
  std::map<std::string, int> knobs;

  [[nodiscard]] int operator[](const std::string& knob) const { return knobs.at(knob); }
  bool operator==(const Strategy&) const = default;
};

// One self-contained translation unit that defines one kernel.
using Source = std::string;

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
