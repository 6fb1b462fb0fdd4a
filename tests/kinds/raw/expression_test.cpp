#include "kinds/raw/expression.hpp"

#include "support/sandbox.hpp"

namespace semtune::core {

TEST_CASE("An expression has the value that C gives it, in 64 bits") {
  const std::vector<std::int64_t> values{7, 0, 3000000000};
  const std::map<std::string, std::int64_t> cases{{"a / 2", 3},
                                                  {"-a / 2", -3},
                                                  {"a % 4 * 2 + 1", 7},
                                                  {"1 + 2 * 3 << 1", 14},
                                                  {"10 - 3 - 2", 5},
                                                  {"big * 4", 12000000000},
                                                  {"!zero", 1},
                                                  {"!a == 1", 0},
                                                  {"not a == 1", 1},
                                                  {"not a > 9 and zero", 0},
                                                  {"a & 3 | 8 ^ 1", 11},
                                                  {"a > 3 ? 1 : zero ? 2 : 3", 1},
                                                  {"zero ? 1 : zero ? 2 : 3", 3},
                                                  {"zero == 0 || a / zero", 1},
                                                  {"zero && a / zero", 0},
                                                  {"a && 5", 1},
                                                  {"zero or 5", 1},
                                                  {"(a > 1) == (a >= 7)", 1},
                                                  {"ceil_div(a, 2)", 4},
                                                  {"ceil_div(-a, 2)", -3},
                                                  {"min(a, max(zero, 2))", 2},
                                                  {"1e3 + a // 2", 1003},
                                                  {"a != 7", 0},
                                                  {"a <= 7", 1},
                                                  {"a >> 1", 3},
                                                  {"2 * -a", -14}};
  for (const auto& [text, value] : cases) {
    INFO(text);
    CHECK(Expression(text, {"a", "zero", "big"}).with(values) == value);
  }
  for (const char* text : {"a / zero", "a % zero", "big * big * big", "1 << 63", "big << 40"}) {
    INFO(text);
    CHECK_FALSE(Expression(text, {"a", "zero", "big"}).try_with(values).has_value());
  }
}

TEST_CASE("An expression that could be misread, or is too deep, is refused") {
  std::string long_sum = "x";
  for (int n = 0; n < max_expression_depth; ++n) long_sum += "+x";
  const std::map<std::string, std::string> cases{
      {"32 <= x <= 1024", "one comparison follows another"},
      {"x == 1 == 1", "one comparison follows"},
      {"x = 3", "write =="},
      {"x ** 2", "no power"},
      {"x * 0.5", "'0.5' is not a whole number"},
      {"y + 1", "'y' is not known here: it may use x"},
      {"sqrt(x, 1)", "no function"},
      {"(x", "')' is missing"},
      {"x x", "out of place"},
      {"", "a value is missing"},
      {"x *", "a value is missing"},
      {std::string(1000, '(') + "x", "nest more than 64"},
      {std::string(1000, '-') + "x", "nest more than 64"},
      {long_sum, "nest more than 64"},
      {std::string(5000, '1'), "longer than 4096"}};
  for (const auto& [text, words] : cases)
    test::check_fails(SEMTUNE_BAD_ARGUMENT, words,
                      [&text = text] { const Expression unused(text, {"x"}); });
}

}  // namespace semtune::core
