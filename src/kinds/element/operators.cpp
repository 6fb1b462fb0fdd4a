#include "kinds/element/operators.hpp"

#include "kinds/element/reference.hpp"

namespace semtune::core {
namespace {

// Describes a built-in operator. Arrays are listed by name, with spaces between.
struct TableRow {
  std::string name;
  std::string outputs;
  Terms terms = Terms::direct;
  Role role = Role::write;
  std::string fields;
  std::string coefficients;  // these have one value per point
  std::vector<ArraySpec> other_inputs;
  bool independent = false;
  bool needs_nodes = false;
  Terms of_fields = Terms::value_and_gradient;
  Domain outputs_on = Domain::node;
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
  const ArraySpec h = ArraySpec::table("h", Domain::call);
  const ArraySpec constant_m = ArraySpec::table("m", Domain::element, 9);
  // clang-format off
  return {
      {.name = "ax_helm", .outputs = "w", .terms = Terms::flux, .fields = "u", .coefficients = "h1" + g,
       .reference = reference::ax_helm},
      {.name = "ax_helm_mass", .outputs = "w", .terms = Terms::direct_and_flux, .fields = "u",
       .coefficients = "h1" + g + "h2 B", .reference = reference::ax_helm_mass},
      {.name = "ax_helm_vector", .outputs = "au av aw", .terms = Terms::flux, .fields = "u v w",
       .coefficients = "h1" + g, .independent = true, .reference = reference::ax_helm_vector},
      {.name = "ax_stress", .outputs = "au av aw", .terms = Terms::flux, .fields = "u v w",
       .coefficients = "h1" + m + "jacinv", .uses_weights = true,
       .reference = reference::ax_stress},
      {.name = "ax_trilinear", .outputs = "w", .terms = Terms::flux, .fields = "u",
       .other_inputs = {ArraySpec::table("vertices", Domain::element, 24), h},
       .needs_nodes = true, .jacobian_output = 0, .uses_weights = true,
       .reference = reference::ax_trilinear},
      {.name = "opgrad", .outputs = "ux uy uz", .fields = "u", .coefficients = m,
       .uses_weights = true, .reference = reference::opgrad},
      {.name = "dudxyz", .outputs = "du", .fields = "u",
       .coefficients = "dr ds dt jacinv", .reference = reference::dudxyz},
      {.name = "conv1", .outputs = "du", .fields = "u",
       .coefficients = "vx vy vz" + m + "jacinv", .reference = reference::conv1},
      {.name = "cdtp", .outputs = "dtx", .terms = Terms::flux, .coefficients = "x dr ds dt",
       .uses_weights = true, .reference = reference::cdtp},
      {.name = "convect_scalar", .outputs = "du", .fields = "u",
       .coefficients = "cr cs ct", .reference = reference::convect_scalar},
      {.name = "lambda2", .outputs = "l2", .fields = "u v w",
       .coefficients = m + "jacinv", .ill_conditioned = true, .reference = reference::lambda2},
      {.name = "interpolate", .outputs = "v", .fields = "u", .of_fields = Terms::value,
       .outputs_on = Domain::point, .reference = reference::identity},
      {.name = "interpolate_transposed", .outputs = "u",
       .other_inputs = {{.name = "v", .range = Range{-1, 1}}}, .reference = reference::identity},
      {.name = "mass", .outputs = "w", .fields = "u", .coefficients = "B",
       .of_fields = Terms::value, .reference = reference::mass},
      {.name = "advect", .outputs = "fx fy fz", .role = Role::in_place,
       .fields = "vx vy vz", .coefficients = m, .form = ElementForm::advection,
       .uses_weights = true, .reference = reference::advect},
      {.name = "advect_scalar", .outputs = "fs", .role = Role::in_place,
       .fields = "s vx vy vz", .coefficients = m, .form = ElementForm::advection,
       .uses_weights = true, .reference = reference::advect},
      {.name = "advect_affine", .outputs = "fx fy fz", .role = Role::in_place,
       .fields = "vx vy vz", .other_inputs = {constant_m}, .form = ElementForm::advection,
       .uses_weights = true, .reference = reference::advect_affine},
      {.name = "advect_scalar_affine", .outputs = "fs", .role = Role::in_place,
       .fields = "s vx vy vz", .other_inputs = {constant_m}, .form = ElementForm::advection,
       .uses_weights = true, .reference = reference::advect_affine},
      {.name = "geometry", .outputs = m + "jacinv B" + g, .fields = "x y z",
       .outputs_on = Domain::point, .gives_metrics = true, .jacobian_output = 9, .uses_weights = true,
       .reference = reference::geometry},
      {.name = "ax_diagonal", .outputs = "d", .terms = Terms::direct_and_flux, .coefficients = "h1" + g,
       .form = ElementForm::diagonal, .reference = reference::ax_diagonal},
      {.name = "ax_affine", .outputs = "w", .terms = Terms::flux, .fields = "u",
       .other_inputs = {ArraySpec::table("g", Domain::element, 6), h},
       .uses_weights = true, .reference = reference::ax_affine},
      {.name = "ax_curved", .outputs = "w", .terms = Terms::flux, .fields = "u x y z",
       .other_inputs = {h},
       .jacobian_output = 0, .uses_weights = true, .reference = reference::ax_curved}};
  // clang-format on
}

ElementOperator operator_of(const TableRow& row) {
  Declaration op{.name = row.name,
                 .independent = row.independent,
                 .needs_nodes = row.needs_nodes,
                 .uses_weights = row.uses_weights,
                 .jacobian_output = row.jacobian_output,
                 .ill_conditioned = row.ill_conditioned,
                 .source = fmt::format("#include \"element/operators/{}.h\"\n", row.name),
                 .reference = row.reference};
  for (const std::string& name : split(row.outputs, ' '))
    op.outputs.push_back(
        {.name = name, .role = row.role, .domain = row.outputs_on, .terms = row.terms});
  for (const std::string& name : split(row.fields, ' '))
    op.inputs.push_back({.name = name, .domain = Domain::node, .terms = row.of_fields});
  for (const std::string& name : split(row.coefficients, ' ')) op.inputs.push_back({.name = name});
  op.inputs.insert(op.inputs.end(), row.other_inputs.begin(), row.other_inputs.end());
  return {.declared = std::move(op), .form = row.form, .gives_metrics = row.gives_metrics};
}

}  // namespace

std::vector<ElementOperator> built_in_element_operators() {
  std::vector<ElementOperator> operators;
  std::ranges::transform(operator_table(), std::back_inserter(operators), operator_of);
  return operators;
}

}  // namespace semtune::core
