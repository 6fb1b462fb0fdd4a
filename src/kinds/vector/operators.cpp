#include "kinds/vector/operators.hpp"

#include <cmath>

namespace semtune::core {
namespace {

using Arguments = std::span<const long double>;

// Gives the output's new value, or its term, from its old value and then the inputs.
using Formula = long double (*)(Arguments);

// Inputs are listed by name, with spaces between.
Declaration declare(const std::string& name, DeclaredOutput output, const std::string& scalars,
                    const std::string& vectors, Formula formula = nullptr) {
  constexpr Range either_sign{-1.5, 1.5};
  // Timing a kernel in place with such a scalar makes no value subnormal or infinite.
  constexpr Range near_minus_one{-1 - 0x1p-12, -1 - 0x1p-13};
  output.range = either_sign;
  Declaration op{.name = name,
                 .outputs = {output},
                 .is_vector = true,
                 .continues_sum = output.is_reduced(),
                 .source = fmt::format("#include \"vector/operators/{}.h\"\n", name)};
  for (const std::string& scalar : split(scalars, ' '))
    op.inputs.push_back({.name = scalar, .kind = InputKind::uniform, .range = near_minus_one});
  for (const std::string& vector : split(vectors, ' '))
    op.inputs.push_back({.name = vector, .range = either_sign});
  if (formula == nullptr) return op;
  op.reference = [formula](const Basis& /*none*/, auto outputs, auto inputs) {
    std::array<long double, 4> arguments{*outputs[0]};
    for (std::size_t n = 0; n < inputs.size(); ++n) arguments.at(n + 1) = *inputs[n];
    *outputs[0] = static_cast<double>(formula(arguments));
  };
  return op;
}

}  // namespace

VectorOperator with_pointwise_form(const Declaration& declared) {
  return {declared, declared.reductions() > 0 ? VectorForm::reduce : VectorForm::stream};
}

std::vector<VectorOperator> built_in_vector_operators() {
  const DeclaredOutput sum{.name = "r", .reduction = Reduction::sum};
  const DeclaredOutput x{.name = "x", .in_place = true};
  const DeclaredOutput y{.name = "y", .in_place = true};
  Declaration exclusive_or =
      declare("xor", {.name = "z"}, "", "x y", [](Arguments v) -> long double {
        return static_cast<unsigned>(v[1]) ^ static_cast<unsigned>(v[2]);
      });
  exclusive_or.bytewise = true;

  std::vector<VectorOperator> operators;
  for (const Declaration& op :
       {declare("dot", sum, "", "x y", [](Arguments v) { return v[1] * v[2]; }),
        declare("dot3", sum, "", "x y z", [](Arguments v) { return v[1] * v[2] * v[3]; }),
        declare("norm2sq", sum, "", "x", [](Arguments v) { return v[1] * v[1]; }),
        declare("asum", sum, "", "x", [](Arguments v) { return std::abs(v[1]); }),
        declare("scal", x, "a", "", [](Arguments v) { return v[1] * v[0]; }),
        declare("axpy", y, "a", "x", [](Arguments v) { return v[0] + v[1] * v[2]; }),
        declare("xpay", y, "a", "x", [](Arguments v) { return v[2] + v[1] * v[0]; }),
        exclusive_or}) {
    operators.push_back(with_pointwise_form(op));
  }
  for (const auto& [name, reduction] : {std::pair("cluster_sum", Reduction::sum),
                                        {"cluster_min", Reduction::min},
                                        {"cluster_max", Reduction::max}}) {
    operators.push_back({declare(name, {.name = "r"}, "", "x"), VectorForm::cluster, reduction});
  }
  operators.push_back({declare("dot_many", sum, "", "x weight"), VectorForm::list_reduce});
  operators.push_back({declare("axpy_many", y, "a", ""), VectorForm::list_stream});
  // Its coefficients have to differ enough for a wrong one to show.
  operators.back().declared.inputs.front().range = {-1.5, 1.5};
  for (const auto& [name, kind] :
       {std::pair("gather", InputKind::summed), {"scatter", InputKind::per_node}}) {
    Declaration op = declare(name, {.name = "v"}, "", "u", [](Arguments v) { return v[1]; });
    op.inputs.front().kind = kind;
    operators.push_back(with_pointwise_form(op));
  }
  return operators;
}

}  // namespace semtune::core
