#include "sem/operators.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/never_destroyed.hpp"
#include "sem/basis.hpp"
#include "sem/parameters.hpp"
#include "sem/reference.hpp"

namespace semtune::core {
namespace {

enum class Terms : std::uint8_t { flux, direct, both };

// Arrays are listed by name, with spaces between.
Operator built_in(const std::string& name, Kind kind, std::string_view outputs,
                  std::string_view inputs) {
  Operator op{
      .name = name, .kind = kind, .source = fmt::format("#include \"operators/{}.h\"\n", name)};
  for (const std::string& output : split(outputs, ' ')) op.outputs.push_back({.name = output});
  for (const std::string& input : split(inputs, ' ')) op.inputs.push_back({.name = input});
  return op;
}

Operator element(const std::string& name, Terms terms, std::string_view outputs,
                 const std::string& fields, const std::string& coefficients, Reference reference) {
  Operator op = built_in(name, Kind::element, outputs, fields + " " + coefficients);
  op.fields = static_cast<int>(split(fields, ' ').size());
  op.reference = std::move(reference);
  for (Array& output : op.outputs) {
    output.flux = terms != Terms::direct;
    output.direct = terms != Terms::flux;
  }
  return op;
}

Operator with(Operator op, bool Operator::* flag) {
  op.*flag = true;
  return op;
}

Operator trilinear() {
  Operator op = element("ax_trilinear", Terms::flux, "w", "u", "", reference::ax_trilinear);
  op.inputs.push_back({"vertices", Extent::element, 24});
  op.inputs.push_back({"h", Extent::uniform});
  return with(op, &Operator::needs_nodes);
}

using Operands = std::span<const long double>;

Operator reduction(const std::string& name, std::string_view inputs, VectorReference term) {
  Operator op = built_in(name, Kind::reduce, "", inputs);
  // The workspace is a counter, then each block's partial result.
  op.outputs = {{"r", Extent::uniform, 1, Content::sum},
                {"workspace", Extent::uniform, 1 + max_reduction_blocks, Content::workspace}};
  op.vector_reference = std::move(term);
  return op;
}

// The first input is a scalar.
Operator in_place(const std::string& name, std::string_view output, std::string_view inputs,
                  VectorReference update) {
  Operator op = built_in(name, Kind::stream, output, inputs);
  op.outputs.front().in_place = true;
  op.inputs.front().extent = Extent::uniform;
  op.vector_reference = std::move(update);
  return op;
}

Operator bytewise_xor() {
  Operator op = built_in("xor", Kind::stream, "z", "x y");
  op.outputs[0].content = op.inputs[0].content = op.inputs[1].content = Content::bytes;
  op.vector_reference = [](Operands v) {
    return static_cast<unsigned>(v[1]) ^ static_cast<unsigned>(v[2]);
  };
  return op;
}

Operator clustered(const std::string& name, VectorReference combine) {
  Operator op = built_in(name, Kind::cluster, "r", "x");
  op.outputs.front().extent = Extent::cluster;
  op.vector_reference = std::move(combine);
  return op;
}

std::vector<Operator> make_table() {
  const std::string g = " g11 g22 g33 g12 g13 g23 ";
  const std::string m = " drdx dsdx dtdx drdy dsdy dtdy drdz dsdz dtdz ";
  return {
      element("ax_helm", Terms::flux, "w", "u", "h1" + g, reference::ax_helm),
      element("ax_helm_mass", Terms::both, "w", "u", "h1" + g + "h2 B", reference::ax_helm_mass),
      with(element("ax_helm_vector", Terms::flux, "au av aw", "u v w", "h1" + g,
                   reference::ax_helm_vector),
           &Operator::independent),
      element("ax_stress", Terms::flux, "au av aw", "u v w", "h1" + m + "jacinv",
              reference::ax_stress),
      trilinear(),
      element("opgrad", Terms::direct, "ux uy uz", "u", m, reference::opgrad),
      element("dudxyz", Terms::direct, "du", "u", "dr ds dt jacinv", reference::dudxyz),
      element("conv1", Terms::direct, "du", "u", "vx vy vz" + m + "jacinv", reference::conv1),
      element("cdtp", Terms::flux, "dtx", "", "x dr ds dt", reference::cdtp),
      element("convect_scalar", Terms::direct, "du", "u", "cr cs ct", reference::convect_scalar),
      with(element("lambda2", Terms::direct, "l2", "u v w", m + "jacinv", reference::lambda2),
           &Operator::ill_conditioned),
      reduction("dot", "x y", [](Operands v) { return v[0] * v[1]; }),
      reduction("dot3", "x y z", [](Operands v) { return v[0] * v[1] * v[2]; }),
      reduction("norm2sq", "x", [](Operands v) { return v[0] * v[0]; }),
      reduction("asum", "x", [](Operands v) { return std::abs(v[0]); }),
      in_place("scal", "x", "a", [](Operands v) { return v[1] * v[0]; }),
      in_place("axpy", "y", "a x", [](Operands v) { return v[0] + v[1] * v[2]; }),
      in_place("xpay", "y", "a x", [](Operands v) { return v[2] + v[1] * v[0]; }),
      bytewise_xor(),
      clustered("cluster_sum", [](Operands v) { return std::reduce(v.begin(), v.end()); }),
      clustered("cluster_min", [](Operands v) { return std::ranges::min(v); }),
      clustered("cluster_max", [](Operands v) { return std::ranges::max(v); }),
  };
}

}  // namespace

const std::vector<Operator>& built_in_operators() {
  static const auto& table = *never_destroyed<std::vector<Operator>>(make_table());
  return table;
}

const Operator& operator_named(std::string_view name) {
  const auto found = std::ranges::find(built_in_operators(), keyword_of(name), &Operator::name);
  if (found == built_in_operators().end()) {
    fail(SEMTUNE_BAD_ARGUMENT, "unknown operator '{}': the operators are {}", name,
         join(names_of(built_in_operators())));
  }
  return *found;
}

Problem make_problem(int lx, const Settings& settings) {
  Problem problem{
      .op = settings.own_operator ? *settings.own_operator : operator_named(settings.op),
      .precision = settings.precision};
  if (problem.op.kind != Kind::element) {
    if (lx != 0)
      fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but must be 0 for the vector kernel {}", lx,
           problem.op.name);
    if (problem.op.kind == Kind::cluster) problem.cluster = settings.cluster;
    return problem;
  }
  check_lx(lx);
  if (problem.op.own) check_parameter_names(problem.op);
  problem.basis = settings.own_basis ? *settings.own_basis : make_basis(settings.basis, lx);
  if (problem.lx() != lx) {
    fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but the basis that was set has {} points", lx,
         problem.lx());
  }
  if (problem.op.needs_nodes && problem.basis.nodes.empty()) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} needs the nodes of the basis that was set", problem.op.name);
  }
  return problem;
}

}  // namespace semtune::core
