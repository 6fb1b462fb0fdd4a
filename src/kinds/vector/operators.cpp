#include "kinds/vector/operators.hpp"

#include <cmath>

namespace semtune::core {
namespace {

using Arguments = std::span<const long double>;

// Gives the output's new value, or its term, from its old value and then the inputs.
using Formula = long double (*)(Arguments);

// Inputs are listed by name, with spaces between.
Declaration declare(const std::string& name, ArraySpec output, const std::string& scalars,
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
    op.inputs.emplace_back(ArraySpec::table(scalar, Domain::call)).range = near_minus_one;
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
  const auto written = [](const char* name, Role role = Role::write) {
    return ArraySpec{.name = name, .role = role, .terms = Terms::direct};
  };
  const ArraySpec sum = ArraySpec::reduced("r", Terms::sum);
  const ArraySpec x = written("x", Role::in_place);
  const ArraySpec y = written("y", Role::in_place);
  Declaration exclusive_or =
      declare("xor", written("z"), "", "x y", [](Arguments v) -> long double {
        return static_cast<unsigned>(v[1]) ^ static_cast<unsigned>(v[2]);
      });
  exclusive_or.outputs[0].type = exclusive_or.inputs[0].type = exclusive_or.inputs[1].type =
      ValueType::byte;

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
  for (const auto& [name, reduction] : {std::pair("cluster_sum", Terms::sum),
                                        {"cluster_min", Terms::min},
                                        {"cluster_max", Terms::max}}) {
    operators.push_back({declare(name, written("r"), "", "x"), VectorForm::cluster, reduction});
  }
  operators.push_back({declare("dot_many", sum, "", "x weight"), VectorForm::list_reduce});
  operators.push_back({declare("axpy_many", y, "a", ""), VectorForm::list_stream});
  // Its coefficients have to differ enough for a wrong one to show.
  operators.back().declared.inputs.front().range = {-1.5, 1.5};
  for (const bool gathers : {true, false}) {
    Declaration op = declare(gathers ? "gather" : "scatter", written("v"), "", "u",
                             [](Arguments v) { return v[1]; });
    op.inputs.front().terms = gathers ? Terms::node_sum : Terms::value;
    op.inputs.front().domain = gathers ? Domain::point : Domain::mesh_node;
    operators.push_back(with_pointwise_form(op));
  }
  return operators;
}

}  // namespace semtune::core
