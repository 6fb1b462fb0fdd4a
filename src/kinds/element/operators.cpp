#include "kinds/element/operators.hpp"

#include "kinds/element/reference.hpp"

namespace semtune::core {
namespace {

// Describes a built-in operator. Arrays are listed by name, with spaces between.
struct TableRow {
  std::string name;
  std::string outputs;
  bool flux = false;
  bool direct = false;
  bool in_place = false;
  std::string fields;
  std::string coefficients;  // these have one value per point
  std::vector<DeclaredInput> other_inputs;
  bool independent = false;
  bool needs_nodes = false;
  bool values_only = false;
  bool outputs_at_points = false;
  bool ill_conditioned = false;
  ElementForm form = ElementForm::pointwise;
  bool gives_metrics = false;
  std::optional<int> jacobian_output;
  bool uses_weights = false;
  Reference reference;
};

std::vector<TableRow> operator_table() {
  const std::string g = " g11 g22 g33 g12 g13 g23 ";
  const std::string m = " drdx dsdx dtdx drdy dsdy dtdy drdz dsdz dtdz ";
  const Range either_sign{-1, 1};
  // clang-format off
  return {
      {.name = "ax_helm", .outputs = "w", .flux = true, .fields = "u", .coefficients = "h1" + g,
       .reference = reference::ax_helm},
      {.name = "ax_helm_mass", .outputs = "w", .flux = true, .direct = true, .fields = "u",
       .coefficients = "h1" + g + "h2 B", .reference = reference::ax_helm_mass},
      {.name = "ax_helm_vector", .outputs = "au av aw", .flux = true, .fields = "u v w",
       .coefficients = "h1" + g, .independent = true, .reference = reference::ax_helm_vector},
      {.name = "ax_stress", .outputs = "au av aw", .flux = true, .fields = "u v w",
       .coefficients = "h1" + m + "jacinv", .uses_weights = true,
       .reference = reference::ax_stress},
      {.name = "ax_trilinear", .outputs = "w", .flux = true, .fields = "u",
       .other_inputs = {{.name = "vertices", .kind = InputKind::per_element, .values = 24},
                        {.name = "h", .kind = InputKind::uniform}},
       .needs_nodes = true, .jacobian_output = 0, .uses_weights = true,
       .reference = reference::ax_trilinear},
      {.name = "opgrad", .outputs = "ux uy uz", .direct = true, .fields = "u", .coefficients = m,
       .uses_weights = true, .reference = reference::opgrad},
      {.name = "dudxyz", .outputs = "du", .direct = true, .fields = "u",
       .coefficients = "dr ds dt jacinv", .reference = reference::dudxyz},
      {.name = "conv1", .outputs = "du", .direct = true, .fields = "u",
       .coefficients = "vx vy vz" + m + "jacinv", .reference = reference::conv1},
      {.name = "cdtp", .outputs = "dtx", .flux = true, .coefficients = "x dr ds dt",
       .uses_weights = true, .reference = reference::cdtp},
      {.name = "convect_scalar", .outputs = "du", .direct = true, .fields = "u",
       .coefficients = "cr cs ct", .reference = reference::convect_scalar},
      {.name = "lambda2", .outputs = "l2", .direct = true, .fields = "u v w",
       .coefficients = m + "jacinv", .ill_conditioned = true, .reference = reference::lambda2},
      {.name = "interpolate", .outputs = "v", .direct = true, .fields = "u", .values_only = true,
       .outputs_at_points = true, .reference = reference::identity},
      {.name = "interpolate_transposed", .outputs = "u", .direct = true,
       .other_inputs = {{.name = "v", .range = either_sign}}, .reference = reference::identity},
      {.name = "mass", .outputs = "w", .direct = true, .fields = "u", .coefficients = "B",
       .values_only = true, .reference = reference::mass},
      {.name = "advect", .outputs = "fx fy fz", .direct = true, .in_place = true,
       .fields = "vx vy vz", .coefficients = m, .form = ElementForm::advection,
       .uses_weights = true, .reference = reference::advect},
      {.name = "advect_scalar", .outputs = "fs", .direct = true, .in_place = true,
       .fields = "s vx vy vz", .coefficients = m, .form = ElementForm::advection,
       .uses_weights = true, .reference = reference::advect},
      {.name = "fdm", .outputs = "e", .direct = true,
       .other_inputs = {{.name = "r", .range = either_sign},
                        {.name = "s", .kind = InputKind::per_element, .range = either_sign},
                        {.name = "d"}},
       .form = ElementForm::fdm, .reference = reference::fdm},
      {.name = "geometry", .outputs = m + "jacinv B" + g, .direct = true, .fields = "x y z",
       .outputs_at_points = true, .gives_metrics = true, .jacobian_output = 9, .uses_weights = true,
       .reference = reference::geometry},
      {.name = "ax_diagonal", .outputs = "d", .flux = true, .direct = true, .coefficients = "h1" + g,
       .form = ElementForm::diagonal, .reference = reference::ax_diagonal},
      {.name = "ax_affine", .outputs = "w", .flux = true, .fields = "u",
       .other_inputs = {{.name = "g", .kind = InputKind::per_element, .values = 6},
                        {.name = "h", .kind = InputKind::uniform}},
       .uses_weights = true, .reference = reference::ax_affine},
      {.name = "ax_curved", .outputs = "w", .flux = true, .fields = "u x y z",
       .other_inputs = {{.name = "h", .kind = InputKind::uniform}},
       .jacobian_output = 0, .uses_weights = true, .reference = reference::ax_curved}};
  // clang-format on
}

ElementOperator operator_of(const TableRow& row) {
  Declaration op{.name = row.name,
                 .independent = row.independent,
                 .needs_nodes = row.needs_nodes,
                 .values_only = row.values_only,
                 .outputs_at_points = row.outputs_at_points,
                 .uses_weights = row.uses_weights,
                 .jacobian_output = row.jacobian_output,
                 .ill_conditioned = row.ill_conditioned,
                 .source = fmt::format("#include \"element/operators/{}.h\"\n", row.name),
                 .reference = row.reference};
  for (const std::string& name : split(row.outputs, ' ')) {
    op.outputs.push_back(
        {.name = name, .flux = row.flux, .direct = row.direct, .in_place = row.in_place});
  }
  for (const std::string& name : split(row.fields, ' '))
    op.inputs.push_back({.name = name, .kind = InputKind::field});
  for (const std::string& name : split(row.coefficients, ' ')) op.inputs.push_back({.name = name});
  op.inputs.insert(op.inputs.end(), row.other_inputs.begin(), row.other_inputs.end());
  if (row.form == ElementForm::fdm) op.source.clear();
  return {.declared = op, .form = row.form, .gives_metrics = row.gives_metrics};
}

}  // namespace

std::vector<ElementOperator> built_in_element_operators() {
  std::vector<ElementOperator> operators;
  std::ranges::transform(operator_table(), std::back_inserter(operators), operator_of);
  return operators;
}

}  // namespace semtune::core
