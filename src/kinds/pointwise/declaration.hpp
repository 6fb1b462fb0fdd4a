// What element operators and vector kernels have in common: each is one function, `pointwise`, and
// a declaration of its arrays.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/basis.hpp"
#include "model/signature.hpp"

namespace semtune::core {

// Works out one element in plain loops, or one value of a vector kernel, whose basis is empty. An
// output in place starts with its old values, and a reduction has a term for each point.
using Reference = std::function<void(const Basis& basis, std::span<double* const> outputs,
                                     std::span<const double* const> inputs)>;

// Declares a built-in or a user's operator.
struct Declaration {
  std::string name;
  std::vector<ArraySpec> outputs;
  std::vector<ArraySpec> inputs;  // the fields come first
  bool is_vector = false;
  bool independent = false;  // the function takes one field to one output, and is called per pair
  bool needs_nodes = false;
  bool uses_weights = false;  // of a built-in operator; the compiler finds it of a user's
  // This output's direct term has the sign of the Jacobian, whether or not it is declared.
  std::optional<int> jacobian_output;
  // The function adds its term to the running sum itself, which lets it use fma.
  bool continues_sum = false;
  bool ill_conditioned = false;  // it is held to half the digits
  std::optional<double> tolerance;
  bool own = false;  // a user has declared it
  std::string source;
  Reference reference;  // a user's operator may have none

  [[nodiscard]] int fields() const {
    return static_cast<int>(std::ranges::count_if(inputs, &ArraySpec::is_field));
  }
  [[nodiscard]] int reductions() const {
    return static_cast<int>(std::ranges::count_if(outputs, &ArraySpec::is_reduced));
  }
  [[nodiscard]] bool is_numbered() const {
    return std::ranges::any_of(inputs, &ArraySpec::is_numbered);
  }
  [[nodiscard]] bool has_input(Terms terms) const {
    return std::ranges::count(inputs, terms, &ArraySpec::terms) > 0;
  }
  // The same operator, on arrays that hold what it would have read through the numbering.
  [[nodiscard]] Declaration without_numbering() const {
    Declaration plain = *this;
    for (ArraySpec& input : plain.inputs) {
      if (input.is_numbered()) input.domain = input.is_field() ? Domain::node : Domain::point;
      if (input.terms == Terms::node_sum) input.terms = Terms::value;
    }
    return plain;
  }
};

}  // namespace semtune::core
