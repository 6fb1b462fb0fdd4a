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
// output in place starts with its old values, and a reduction has a term for each point. Components
// are interleaved.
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

  // The outputs come first.
  template <class Body>
  void for_each_array(const Body& body) {
    for (ArraySpec& array : outputs) body(array);
    for (ArraySpec& array : inputs) body(array);
  }
  template <class Body>
  void for_each_array(const Body& body) const {
    for (const ArraySpec& array : outputs) body(array);
    for (const ArraySpec& array : inputs) body(array);
  }

  [[nodiscard]] int fields() const {
    return static_cast<int>(std::ranges::count_if(inputs, &ArraySpec::is_field));
  }
  [[nodiscard]] int reductions() const {
    return static_cast<int>(std::ranges::count_if(outputs, &ArraySpec::is_reduced));
  }
  [[nodiscard]] bool is_numbered() const {
    return std::ranges::any_of(inputs, &ArraySpec::is_numbered) ||
           std::ranges::any_of(outputs, &ArraySpec::is_numbered);
  }
  [[nodiscard]] std::shared_ptr<const Numbering> any_own_numbering() const {
    std::shared_ptr<const Numbering> found;
    for_each_array([&](const ArraySpec& array) { found = found ? found : array.numbering; });
    return found;
  }
  [[nodiscard]] bool has_input(Terms terms) const {
    return std::ranges::count(inputs, terms, &ArraySpec::terms) > 0;
  }
  // The same operator, on arrays that hold what it would have read through the numbering.
  [[nodiscard]] Declaration without_numbering() const {
    Declaration plain = *this;
    plain.for_each_array([&](ArraySpec& array) {
      if (array.is_numbered()) array.domain = is_vector ? Domain::point : Domain::node;
      if (array.terms == Terms::node_sum) array.terms = Terms::value;
    });
    return plain;
  }

  // The same again, on arrays of reals with their components interleaved, as a reference has them.
  [[nodiscard]] Declaration as_in_reference() const {
    Declaration plain = without_numbering();
    plain.for_each_array([&](ArraySpec& array) {
      if (!array.is_per_point() || array.type == ValueType::byte) return;
      array.type = ValueType::real;
      array.layout = Layout::interleaved;
      array.given_strides.reset();
    });
    return plain;
  }
};

}  // namespace semtune::core
