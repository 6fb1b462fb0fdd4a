#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/basis.hpp"

namespace semtune::core {

constexpr int max_arrays = 32;

// The families of one kind run the operators of that kind. All but the first are vector kernels,
// whose "elements" are single values.
enum class Kind : std::uint8_t { element, stream, reduce, cluster };

enum class Extent : std::uint8_t { point, element, uniform, cluster };
// Sums and workspaces are doubles in either precision.
enum class Content : std::uint8_t { reals, bytes, sum, workspace };

struct Range {
  double least = 0;
  double most = 0;
};

struct Array {
  std::string name;
  Extent extent = Extent::point;
  int values = 1;  // for each element, or in all; a point always has one
  Content content = Content::reals;
  // For outputs only.
  bool flux = false;
  bool direct = false;
  bool in_place = false;
  // For inputs only: where the test data lies, if the user has said.
  std::optional<Range> range;
};

// Works out one element in plain loops.
using Reference = std::function<void(const Basis& basis, std::span<double* const> outputs,
                                     std::span<const double* const> inputs)>;

// A stream's new value from the old one and the inputs; a reduction's term from the inputs; or a
// cluster's result from its values.
using VectorReference = std::function<long double(std::span<const long double>)>;

struct Operator {
  std::string name;
  Kind kind = Kind::element;
  std::vector<Array> outputs;
  std::vector<Array> inputs;
  int fields = 0;            // so many of the inputs, from the first, are differentiated
  bool independent = false;  // the function takes one field to one output, and serves each
  bool needs_nodes = false;
  bool ill_conditioned = false;     // it is held to half the digits
  std::optional<double> tolerance;  // if the user has set one
  bool own = false;                 // a user has declared it
  std::string source;
  Reference reference;  // a user's operator may have none
  VectorReference vector_reference;

  // Outputs, then inputs: the order in which a kernel gets them.
  [[nodiscard]] std::vector<Array> arrays() const {
    std::vector<Array> all = outputs;
    all.insert(all.end(), inputs.begin(), inputs.end());
    return all;
  }
};

}  // namespace semtune::core
