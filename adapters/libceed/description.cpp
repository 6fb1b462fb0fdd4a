#include "libceed/description.hpp"

#include <algorithm>
#include <cmath>

namespace semtune::ceed {
namespace {

// Holds one argument of the QFunction as libCEED has it.
struct GivenField {
  Argument argument;
  CeedVector vector;
  CeedElemRestriction restriction;
  CeedBasis basis;

  [[nodiscard]] bool has_basis() const { return argument.mode != CEED_EVAL_NONE; }
  [[nodiscard]] bool is_weight() const { return argument.mode == CEED_EVAL_WEIGHT; }
  // With offsets and no basis, the points are its nodes.
  [[nodiscard]] bool has_nodes() const {
    return !is_weight() && (has_basis() || !get(CeedElemRestrictionIsStrided, restriction));
  }
};

using GivenFields = std::vector<GivenField>;

// The inputs come first, and `inputs` is their count.
GivenFields fields_of(CeedOperator op, CeedInt& inputs) {
  CeedInt outputs = 0;
  CeedOperatorField* in = nullptr;
  CeedOperatorField* out = nullptr;
  CeedQFunctionField* declared_in = nullptr;
  CeedQFunctionField* declared_out = nullptr;
  call(CeedOperatorGetFields(op, &inputs, &in, &outputs, &out));
  call(CeedQFunctionGetFields(borrow(CeedOperatorGetQFunction, op, CeedQFunctionDestroy), nullptr,
                              &declared_in, nullptr, &declared_out));
  GivenFields fields;
  for (int n = 0; n < inputs + outputs; ++n) {
    CeedOperatorField field = n < inputs ? in[n] : out[n - inputs];
    CeedQFunctionField declared = n < inputs ? declared_in[n] : declared_out[n - inputs];
    fields.push_back({.argument = {.mode = get(CeedQFunctionFieldGetEvalMode, declared),
                                   .size = get(CeedQFunctionFieldGetSize, declared)},
                      .vector = borrow(CeedOperatorFieldGetVector, field, CeedVectorDestroy),
                      .restriction = borrow(CeedOperatorFieldGetElemRestriction, field,
                                            CeedElemRestrictionDestroy),
                      .basis = borrow(CeedOperatorFieldGetBasis, field, CeedBasisDestroy)});
  }
  return fields;
}

void require_like_basis(const GivenField& field, CeedBasis first) {
  const CeedEvalMode mode = field.argument.mode;
  if (!get(CeedBasisIsTensor, field.basis) || mode == CEED_EVAL_DIV || mode == CEED_EVAL_CURL)
    throw Unsuited("a basis is no tensor product");
  const int nodes = get(CeedBasisGetNumNodes1D, field.basis);
  const int points = get(CeedBasisGetNumQuadraturePoints1D, field.basis);
  if (get(CeedBasisGetDimension, field.basis) != get(CeedBasisGetDimension, first))
    throw Unsuited("its bases differ in their dimension");
  if (std::min(nodes, points) < 2 || std::max(nodes, points) > 24)
    throw Unsuited("a basis has fewer than 2 nodes or points along a direction, or over 24");
  if (mode == CEED_EVAL_GRAD && points < nodes)
    throw Unsuited("a gradient has fewer points than nodes");
}

// Sets the scale of each field.
Rules rules_for(GivenFields& fields) {
  for (const Rules rules : {Rules{Basis::gll, Basis::gauss}, Rules{Basis::gll, Basis::gll},
                            Rules{Basis::gauss, Basis::gauss}, Rules{Basis::gauss, Basis::gll}}) {
    const auto fits = [&](GivenField& field) {
      if (!field.has_basis()) return !field.has_nodes() || rules.nodes == rules.points;
      field.argument.scale = scale_of(field.basis, field.argument.mode, rules).value_or(0);
      return field.argument.scale != 0;
    };
    if (std::ranges::all_of(fields, fits)) return rules;
  }
  throw Unsuited("its fields do not share Gauss or Lobatto nodes, and such points");
}

Side side_of(std::span<GivenField> fields, const Description& op, Spaces& spaces) {
  std::vector<GivenField*> ordered;
  for (GivenField& field : fields) {
    if (!field.is_weight()) ordered.push_back(&field);
  }
  std::ranges::stable_sort(ordered, {}, [](const GivenField* field) {
    return std::pair(!field->has_nodes(), field->vector != CEED_VECTOR_ACTIVE);
  });
  Side side;
  for (GivenField* field : ordered) {
    const int lx = field->has_basis() ? get(CeedBasisGetNumNodes1D, field->basis) : op.points;
    const Operand wanted{.vector = field->vector,
                         .space = spaces.of(field->restriction, lx, op.dim),
                         .lx = field->has_nodes() ? lx : 0};
    if (wanted.space->places != std::lround(std::pow(lx, op.dim)))
      throw Unsuited("a restriction and its basis differ in their nodes");
    auto operand = std::ranges::find_if(side.operands, [&](const Operand& other) {
      return other.vector == wanted.vector && other.space == wanted.space && other.lx == wanted.lx;
    });
    if (operand == side.operands.end()) operand = side.operands.insert(operand, wanted);
    (field->argument.mode == CEED_EVAL_GRAD ? operand->has_gradients : operand->has_values) = true;
    field->argument.operand = operand - side.operands.begin();
  }
  for (const GivenField& field : fields) side.arguments.push_back(field.argument);
  return side;
}

}  // namespace

Description::Description(CeedOperator op, Spaces& spaces)
    : elements(get(CeedOperatorGetNumElements, op)) {
  if (elements == 0) throw Unsuited("it has no elements");
  CeedInt input_count = 0;
  GivenFields fields = fields_of(op, input_count);
  const auto first = std::ranges::find_if(fields, &GivenField::has_basis);
  if (first == fields.end()) throw Unsuited("it has no basis");
  for (const GivenField& field : fields) {
    if (field.has_basis()) require_like_basis(field, first->basis);
  }
  dim = get(CeedBasisGetDimension, first->basis);
  points = get(CeedBasisGetNumQuadraturePoints1D, first->basis);
  if (dim > 3) throw Unsuited("it has over three dimensions");
  rules = rules_for(fields);
  inputs = side_of(std::span(fields).first(input_count), *this, spaces);
  outputs = side_of(std::span(fields).subspan(input_count), *this, spaces);
  if (inputs.operands.empty()) throw Unsuited("it reads no vector");
  for (const Side* side : {&inputs, &outputs}) {
    for (const Operand& operand : side->operands) lx = std::max(lx, operand.lx);
  }
  if (lx > 0) return;
  lx = points;
  rules.nodes = rules.points;
}

void Description::require_square() const {
  const Operand& unknown = inputs.operands.front();
  const Operand& result = outputs.operands.front();
  const auto is_only_active = [](const Side& side) {
    return side.operands.front().is_active() && side.operands.front().lx > 0 &&
           std::ranges::count_if(side.operands, &Operand::is_active) == 1;
  };
  if (!is_only_active(inputs) || !is_only_active(outputs) || unknown.space != result.space)
    throw Unsuited("its active fields do not all have one restriction and a basis");
}

}  // namespace semtune::ceed
