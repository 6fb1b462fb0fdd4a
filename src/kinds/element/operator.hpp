#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kinds/element/basis.hpp"

namespace semtune::core {

// Declares one output of an element operator, and the terms that it has.
struct ElementOutput {
  std::string name;
  bool flux = false;
  bool direct = false;
};

enum class ValuesPer : std::uint8_t { point, element, call };

// Bounds an input's test data.
struct Range {
  double least = 0;
  double most = 0;
};

// Declares one input of an element operator.
struct ElementInput {
  std::string name;
  ValuesPer per = ValuesPer::point;
  int values = 1;              // a point always has one
  std::optional<Range> range;  // of the test data, if the user has set one
};

// Works out one element in plain loops.
using Reference = std::function<void(const Basis& basis, std::span<double* const> outputs,
                                     std::span<const double* const> inputs)>;

// Declares an operator that is one function at each point of an element, with derivatives before it
// and their transposes after it.
struct ElementOperator {
  std::string name;
  std::vector<ElementOutput> outputs;
  std::vector<ElementInput> inputs;
  int fields = 0;            // so many of the inputs, from the first, are differentiated
  bool independent = false;  // the function takes one field to one output, and is called per pair
  bool needs_nodes = false;
  bool ill_conditioned = false;     // it is held to half the digits
  std::optional<double> tolerance;  // if the user has set one
  bool own = false;                 // a user has declared it
  std::string source;
  Reference reference;  // a user's operator may have none
};

}  // namespace semtune::core
