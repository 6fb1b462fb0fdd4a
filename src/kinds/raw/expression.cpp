#include "kinds/raw/expression.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "support/quantities.hpp"

namespace semtune::core {

// clang-format off
enum class Expression::Operation : std::uint8_t {
  number, variable, choose, either, both, bit_or, bit_xor, bit_and, equal, unequal, less, at_most,
  greater, at_least, shift_left, shift_right, add, subtract, multiply, divide, remainder, least, most,
  divide_up
};
// clang-format on

// Reads an expression by precedence, and appends its terms.
class Expression::Parser {
 public:
  Parser(Expression& expression, const Words& names)
      : result_(expression), names_(names), rest_(expression.text_) {
    advance();
    read_choice();
    if (token_ == "=") refuse("it has '=': write == to compare");
    if (!token_.empty()) refuse(fmt::format("'{}' is out of place", token_));
  }

 private:
  using enum Operation;

  // Describes an operator between two values. One of a higher level binds more tightly.
  struct Infix {
    std::string_view spelling;
    Operation operation;
    int level;
  };
  static constexpr int level_of_comparisons = 6;
  static constexpr auto infixes = std::to_array<Infix>(
      {{"||", either, 1},   {"or", either, 1},     {"&&", both, 2},        {"and", both, 2},
       {"|", bit_or, 3},    {"^", bit_xor, 4},     {"&", bit_and, 5},      {"==", equal, 6},
       {"!=", unequal, 6},  {"<", less, 6},        {"<=", at_most, 6},     {">", greater, 6},
       {">=", at_least, 6}, {"<<", shift_left, 7}, {">>", shift_right, 7}, {"+", add, 8},
       {"-", subtract, 8},  {"*", multiply, 9},    {"/", divide, 9},       {"//", divide, 9},
       {"%", remainder, 9}});
  static constexpr auto functions =
      std::to_array<Infix>({{"min", least, 0}, {"max", most, 0}, {"ceil_div", divide_up, 0}});

  [[noreturn]] void refuse(const std::string& reason) const {
    fail(SEMTUNE_BAD_ARGUMENT, "in '{:.100}', {}", result_.text_, reason);
  }

  void advance() {
    rest_ = trim(rest_);
    std::size_t length =
        rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
    if (rest_.starts_with("**")) refuse("there is no power: write a product, or 1 << k");
    if (length == 0)
      length = std::ranges::count(infixes, rest_.substr(0, 2), &Infix::spelling) > 0 ? 2 : 1;
    token_ = rest_.substr(0, length);
    rest_.remove_prefix(token_.size());
  }

  bool take(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse(fmt::format("a '{}' is missing", token));
  }

  void check_depth(int depth) const {
    if (depth > max_expression_depth)
      refuse(fmt::format("the terms nest more than {} deep", max_expression_depth));
  }

  std::size_t append(Term term) {
    for (const std::size_t operand : term.operands)
      term.depth = std::max(term.depth, result_.terms_[operand].depth + 1);
    check_depth(term.depth);
    result_.terms_.push_back(std::move(term));
    return result_.terms_.size() - 1;
  }

  std::size_t read_choice() {
    check_depth(++open_);
    std::size_t term = read_infixes(1);
    if (take("?")) {
      const std::size_t if_so = read_choice();
      expect(":");
      term = append({.operation = choose, .operands = {term, if_so, read_choice()}});
    }
    --open_;
    return term;
  }

  std::size_t read_infixes(int lowest) {
    std::size_t left = read_operand();
    for (bool has_compared = false;;) {
      const auto* const infix = std::ranges::find(infixes, token_, &Infix::spelling);
      if (infix == infixes.end() || infix->level < lowest) return left;
      // C and Python would give different values, and neither says so.
      if (std::exchange(has_compared, infix->level == level_of_comparisons) && has_compared)
        refuse("one comparison follows another: join the two with &&");
      advance();
      left = append(
          {.operation = infix->operation, .operands = {left, read_infixes(infix->level + 1)}});
    }
  }

  std::size_t read_prefixed(std::string_view prefix) {
    check_depth(++open_);
    // Python's `not` takes in a whole comparison, and C's `!` does not.
    const std::size_t operand = prefix == "not" ? read_infixes(3) : read_operand();
    --open_;
    return append({.operation = prefix == "-" ? subtract : equal,
                   .operands = {append({.operation = number}), operand}});
  }

  std::size_t read_call(std::string_view name) {
    const auto* const function = std::ranges::find(functions, name, &Infix::spelling);
    if (function == functions.end())
      refuse(fmt::format("'{}' is no function: there are min, max and ceil_div", name));
    const std::size_t first = read_choice();
    expect(",");
    const std::size_t second = read_choice();
    expect(")");
    return append({.operation = function->operation, .operands = {first, second}});
  }

  std::size_t read_operand() {
    const std::string_view word = token_;
    if (word.empty()) refuse("a value is missing at the end");
    advance();
    if (word == "-" || word == "!" || word == "not") return read_prefixed(word);
    if (word == "(") {
      const std::size_t inner = read_choice();
      expect(")");
      return inner;
    }
    if (!is_identifier(word)) {
      const std::optional<std::int64_t> value = parse_whole_number(word);
      if (!value) refuse(fmt::format("'{}' is not a whole number or a name", word));
      return append({.operation = number, .number = *value});
    }
    if (take("(")) return read_call(word);
    const auto found = std::ranges::find(names_, word);
    if (found == names_.end()) {
      Words known = names_;
      std::erase(known, "");
      refuse(fmt::format("'{}' is not known here: it may use {}", word,
                         known.empty() ? "only numbers" : join(known)));
    }
    result_.variables_.insert(found - names_.begin());
    return append({.operation = variable, .number = found - names_.begin()});
  }

  Expression& result_;
  const Words& names_;
  std::string_view rest_;
  std::string_view token_;
  int open_ = 0;
};

Expression::Expression(std::string_view text, const Words& names) : text_(trim(text)) {
  if (text.size() > max_expression_bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "the expression is longer than {} bytes", max_expression_bytes);
  const Parser parser(*this, names);
}

std::optional<std::int64_t> Expression::apply(Operation operation, std::int64_t left,
                                              std::int64_t right) {
  using enum Operation;
  const bool divides = operation == divide || operation == remainder || operation == divide_up;
  if (divides && (right == 0 || left == std::numeric_limits<std::int64_t>::min())) return {};
  if ((operation == shift_left || operation == shift_right) && (right < 0 || right > 62)) return {};
  std::int64_t result = 0;
  const auto unless = [&](bool overflows) {
    return overflows ? std::nullopt : std::optional(result);
  };
  switch (operation) {  // clang-format off
    case bit_or: return left | right;
    case bit_xor: return left ^ right;
    case bit_and: return left & right;
    case equal: return left == right;
    case unequal: return left != right;
    case less: return left < right;
    case at_most: return left <= right;
    case greater: return left > right;
    case at_least: return left >= right;
    case shift_left: return unless(__builtin_mul_overflow(left, std::int64_t{1} << right, &result));
    case shift_right: return left >> right;
    case add: return unless(__builtin_add_overflow(left, right, &result));
    case subtract: return unless(__builtin_sub_overflow(left, right, &result));
    case multiply: return unless(__builtin_mul_overflow(left, right, &result));
    case divide: return left / right;
    case remainder: return left % right;
    case least: return std::min(left, right);
    case most: return std::max(left, right);
    case divide_up: return left / right + (left % right != 0 && (left < 0) == (right < 0) ? 1 : 0);
    default: return right != 0;  // The left side of && or || has not settled it.
  }  // clang-format on
}

std::optional<std::int64_t> Expression::value_of(std::size_t term,
                                                 std::span<const std::int64_t> values) const {
  const auto& [operation, number, operands, depth] = terms_[term];
  if (operation == Operation::number) return number;
  if (operation == Operation::variable) return values[number];
  const std::optional<std::int64_t> left = value_of(operands[0], values);
  if (!left) return {};
  if (operation == Operation::choose) return value_of(operands[*left != 0 ? 1 : 2], values);
  if (operation == (*left != 0 ? Operation::either : Operation::both)) return *left != 0;
  const std::optional<std::int64_t> right = value_of(operands[1], values);
  return right ? apply(operation, *left, *right) : std::nullopt;
}

std::int64_t Expression::with(std::span<const std::int64_t> values) const {
  const std::optional<std::int64_t> value = try_with(values);
  if (!value) fail(SEMTUNE_BAD_ARGUMENT, "'{}' divides by zero or overflows", text_);
  return *value;
}

}  // namespace semtune::core
