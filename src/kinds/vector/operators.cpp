#include "kinds/vector/operators.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace semtune::core {

std::vector<VectorOperator> built_in_vector_operators() {
  using enum VectorForm;
  using Operands = std::span<const long double>;
  // clang-format off
  return {
      {.name = "dot", .form = reduce, .vectors = {"x", "y"},
       .reference = [](Operands v) { return v[0] * v[1]; }},
      {.name = "dot3", .form = reduce, .vectors = {"x", "y", "z"},
       .reference = [](Operands v) { return v[0] * v[1] * v[2]; }},
      {.name = "norm2sq", .form = reduce, .vectors = {"x"},
       .reference = [](Operands v) { return v[0] * v[0]; }},
      {.name = "asum", .form = reduce, .vectors = {"x"},
       .reference = [](Operands v) { return std::abs(v[0]); }},
      {.name = "scal", .output = "x", .scalars = {"a"}, .in_place = true,
       .reference = [](Operands v) { return v[1] * v[0]; }},
      {.name = "axpy", .output = "y", .scalars = {"a"}, .vectors = {"x"}, .in_place = true,
       .reference = [](Operands v) { return v[0] + v[1] * v[2]; }},
      {.name = "xpay", .output = "y", .scalars = {"a"}, .vectors = {"x"}, .in_place = true,
       .reference = [](Operands v) { return v[2] + v[1] * v[0]; }},
      {.name = "xor", .output = "z", .vectors = {"x", "y"}, .bytewise = true,
       .reference = [](Operands v) { return unsigned(v[1]) ^ unsigned(v[2]); }},
      {.name = "cluster_sum", .form = cluster, .vectors = {"x"},
       .reference = [](Operands v) { return std::reduce(v.begin(), v.end()); }},
      {.name = "cluster_min", .form = cluster, .vectors = {"x"},
       .reference = [](Operands v) { return std::ranges::min(v); }},
      {.name = "cluster_max", .form = cluster, .vectors = {"x"},
       .reference = [](Operands v) { return std::ranges::max(v); }}};
  // clang-format on
}

}  // namespace semtune::core
