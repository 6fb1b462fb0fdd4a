#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/basis.hpp"

namespace semtune::core {

constexpr int max_arrays = 32;

enum class Extent : std::uint8_t { point, element, uniform };

struct Array {
  std::string name;
  Extent extent = Extent::point;
  int values = 1;       // for each element, or in all; a point always has one
  bool flux = false;    // outputs only
  bool direct = false;  // outputs only
};

// Works out one element in plain loops.
using Reference = std::function<void(const Basis& basis, std::span<double* const> outputs,
                                     std::span<const double* const> inputs)>;

struct Operator {
  std::string name;
  std::vector<Array> outputs;
  std::vector<Array> inputs;
  int fields = 0;            // so many of the inputs, from the first, are differentiated
  bool independent = false;  // the function takes one field to one output, and serves each
  bool needs_nodes = false;
  std::string source;  // defines `pointwise`
  Reference reference;

  // Outputs, then inputs: the order in which a kernel gets them.
  [[nodiscard]] std::vector<Array> arrays() const {
    std::vector<Array> all = outputs;
    all.insert(all.end(), inputs.begin(), inputs.end());
    return all;
  }
};

}  // namespace semtune::core
