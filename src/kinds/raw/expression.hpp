// The arithmetic of a kernel's description. The library works it out, in 64-bit integers, since a
// stored kernel has to find its grid with no compiler.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "support/keywords.hpp"

namespace semtune::core {

constexpr int max_expression_depth = 64;
constexpr std::size_t max_expression_bytes = 4096;

// Holds an expression with C's operators, `and`, `or`, `not`, `min`, `max` and `ceil_div`.
class Expression {
 public:
  // A variable stands for the value at its place among `names`. An empty name is not available.
  // Throws, with the reason, if the text is no such expression.
  Expression(std::string_view text, const Words& names);
  Expression() : Expression("1", {}) {}

  // Gives nothing if it divides by zero or overflows.
  [[nodiscard]] std::optional<std::int64_t> try_with(std::span<const std::int64_t> values) const {
    return value_of(terms_.size() - 1, values);
  }
  // Throws SEMTUNE_BAD_ARGUMENT in that case.
  [[nodiscard]] std::int64_t with(std::span<const std::int64_t> values) const;
  [[nodiscard]] bool holds(std::span<const std::int64_t> values) const {
    return try_with(values).value_or(0) != 0;
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  // The places of the variables that it has.
  [[nodiscard]] const std::set<std::size_t>& variables() const { return variables_; }

 private:
  class Parser;
  enum class Operation : std::uint8_t;

  // Its operands are earlier terms.
  struct Term {
    Operation operation;
    std::int64_t number = 0;
    std::vector<std::size_t> operands;
    int depth = 1;
  };

  static std::optional<std::int64_t> apply(Operation operation, std::int64_t left,
                                           std::int64_t right);
  [[nodiscard]] std::optional<std::int64_t> value_of(std::size_t term,
                                                     std::span<const std::int64_t> values) const;

  std::string text_;
  std::vector<Term> terms_;
  std::set<std::size_t> variables_;
};

}  // namespace semtune::core
