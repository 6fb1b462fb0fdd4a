// What element operators and vector kernels have in common: each is one function, `pointwise`, and
// a declaration of its arrays.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/basis.hpp"
#include "support/keywords.hpp"

namespace semtune::core {

// Bounds an array's test data.
struct Range {
  double least = 0;
  double most = 0;
};

enum class Reduction : std::uint8_t { none, sum, min, max };

// Declares one output, and the terms that it has.
struct DeclaredOutput {
  std::string name;
  bool flux = false;
  bool direct = false;
  bool in_place = false;
  Reduction reduction = Reduction::none;
  std::optional<Range> range;  // of what an output in place holds before

  [[nodiscard]] bool is_reduced() const { return reduction != Reduction::none; }
};

// The values are those of semtune_input_kind.
enum class InputKind : std::uint8_t {
  field,
  per_point,
  per_element,
  uniform,
  host_scalar,
  result,
  per_node,
  summed
};
inline Words words(InputKind /*type*/) {
  return {"field",       "per_point", "per_element", "uniform",
          "host_scalar", "result",    "per_node",    "summed"};
}

// Declares one input.
struct DeclaredInput {
  std::string name;
  InputKind kind = InputKind::per_point;
  int values = 1;              // only a per-element or uniform input can have more
  std::optional<Range> range;  // of the test data

  [[nodiscard]] bool is_per_point() const { return kind <= InputKind::per_point || is_numbered(); }
  [[nodiscard]] bool is_numbered() const { return kind >= InputKind::per_node; }
  [[nodiscard]] bool is_table() const {
    return kind == InputKind::per_element || kind == InputKind::uniform;
  }
  [[nodiscard]] bool is_double() const {
    return kind == InputKind::host_scalar || kind == InputKind::result;
  }
};

// Works out one element in plain loops, or one value of a vector kernel, whose basis is empty. An
// output in place starts with its old values, and a reduction has a term for each point.
using Reference = std::function<void(const Basis& basis, std::span<double* const> outputs,
                                     std::span<const double* const> inputs)>;

// Declares a built-in or a user's operator.
struct Declaration {
  std::string name;
  std::vector<DeclaredOutput> outputs;
  std::vector<DeclaredInput> inputs;  // the fields come first
  bool is_vector = false;
  bool independent = false;  // the function takes one field to one output, and is called per pair
  bool needs_nodes = false;
  bool values_only = false;        // the function uses no derivative of its fields
  bool outputs_at_points = false;  // with two sizes, they are not brought back to the nodes
  bool uses_weights = false;       // of a built-in operator; the compiler finds it of a user's
  // This output's direct term has the sign of the Jacobian, whether or not it is declared.
  std::optional<int> jacobian_output;
  bool bytewise = false;
  // The function adds its term to the running sum itself, which lets it use fma.
  bool continues_sum = false;
  bool ill_conditioned = false;  // it is held to half the digits
  std::optional<double> tolerance;
  bool own = false;  // a user has declared it
  std::string source;
  Reference reference;  // a user's operator may have none

  [[nodiscard]] int fields() const {
    return static_cast<int>(std::ranges::count_if(
        inputs, [&](const DeclaredInput& input) { return is_field(input.kind); }));
  }
  [[nodiscard]] bool is_field(InputKind kind) const {
    return kind == InputKind::field || (kind == InputKind::per_node && !is_vector);
  }
  [[nodiscard]] bool has_input(InputKind kind) const {
    return std::ranges::count(inputs, kind, &DeclaredInput::kind) > 0;
  }
  [[nodiscard]] bool is_numbered() const {
    return std::ranges::any_of(inputs, &DeclaredInput::is_numbered);
  }
  // The same operator, on arrays that hold what it would have read through the numbering.
  [[nodiscard]] Declaration without_numbering() const {
    Declaration plain = *this;
    for (DeclaredInput& input : plain.inputs) {
      if (input.is_numbered()) input.kind = is_vector ? InputKind::per_point : InputKind::field;
    }
    return plain;
  }
  [[nodiscard]] int reductions() const {
    return static_cast<int>(std::ranges::count_if(outputs, &DeclaredOutput::is_reduced));
  }
};

}  // namespace semtune::core
