#include "kinds/pointwise/problem.hpp"

#include "kinds/pointwise/findings.hpp"
#include "kinds/pointwise/function_parameters.hpp"
#include "kinds/pointwise/indexed_test_data.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// Reductions are doubles in either precision.
Array array_of(const DeclaredOutput& output, ValueType type, int points) {
  if (output.is_reduced())
    return {.name = output.name, .extent = Extent::fixed(1), .access = Access::reduced};
  return {.name = output.name,
          .type = type,
          .extent = {.values = points},
          .access = output.in_place ? Access::in_place : Access::write};
}

Array array_of(const DeclaredInput& input, ValueType type, int points) {
  const bool grows = input.is_per_point() || input.kind == InputKind::per_element;
  return {
      .name = input.name,
      .type = input.is_double() ? ValueType::f64 : type,
      .extent = {.values = input.is_per_point() ? points : input.values, .elements = grows ? 1 : 0},
      .on_host = input.kind == InputKind::host_scalar};
}

std::string array_macros_of(const Declaration& op) {
  const auto inputs_of = [&](InputKind kind) {
    return mask_of(op.inputs, [&](const DeclaredInput& input) { return input.kind == kind; });
  };
  const auto outputs_of = [&](Reduction reduction) {
    return mask_of(op.outputs,
                   [&](const DeclaredOutput& out) { return out.reduction == reduction; });
  };
  std::string values;
  for (const DeclaredInput& input : op.inputs) values += fmt::format("{}, ", input.values);
  return macro("POINT_INPUTS", mask_of(op.inputs, &DeclaredInput::is_per_point)) +
         macro("ELEMENT_INPUTS", inputs_of(InputKind::per_element)) +
         macro("NODE_INPUTS", inputs_of(InputKind::per_node)) +
         macro("SUMMED_INPUTS", inputs_of(InputKind::summed)) +
         macro("HOST_INPUTS", inputs_of(InputKind::host_scalar)) +
         macro("RESULT_INPUTS", inputs_of(InputKind::result)) +
         macro("INPUT_VALUES", values + "0") + macro("SUM_OUTPUTS", outputs_of(Reduction::sum)) +
         macro("MIN_OUTPUTS", outputs_of(Reduction::min)) +
         macro("MAX_OUTPUTS", outputs_of(Reduction::max));
}

// A kernel that has passed on other data, or within another tolerance, has not passed on these.
std::string verification_rules_of(const Declaration& op) {
  std::string text = op.ill_conditioned ? "ill conditioned\n" : "";
  if (op.tolerance) text += fmt::format("tolerance {}\n", *op.tolerance);
  const auto add_range = [&](const auto& array) {
    if (array.range)
      text += fmt::format("{} {} {}\n", array.name, array.range->least, array.range->most);
  };
  std::ranges::for_each(op.outputs, add_range);
  std::ranges::for_each(op.inputs, add_range);
  return text;
}

}  // namespace

void require_fit(const Declaration& op, std::string_view used, const std::string& misfit) {
  if (!misfit.empty()) fail(SEMTUNE_BAD_ARGUMENT, "{} uses {}, but {}", op.name, used, misfit);
}

PointwiseProblem::PointwiseProblem(Declaration declared, Precision real, Counts counts,
                                   std::int64_t workspace_values)
    : op(std::move(declared)) {
  name = op.name;
  precision = real;
  const ValueType type = op.bytewise ? ValueType::byte : real_type(precision);
  for (const DeclaredOutput& output : op.outputs)
    signature.arrays.push_back(array_of(output, type, counts.per_output));
  if (op.reductions() > 0) {
    signature.arrays.push_back({.name = "workspace",
                                .extent = Extent::fixed(workspace_values),
                                .access = Access::workspace});
  }
  for (const DeclaredInput& input : op.inputs)
    signature.arrays.push_back(
        array_of(input, type, op.is_field(input.kind) ? counts.per_field : counts.per_point));
  verification_rules = verification_rules_of(op);
  operator_macros = array_macros_of(op);
  own_files = {{"operator.h", operator_file(name, op.source)}};
  if (!op.own) return;

  check_parameter_names(op);
  is_users_own = true;
  reference_source = op.reference ? ReferenceSource::caller : ReferenceSource::compiled;
  // This tells its entries from those of a built-in operator that has the same name.
  parameters.tables["declaration"] = {.name = HashedTable::callers_own, .hash = hash_of(op.source)};
}

void PointwiseProblem::add_index_arrays(const Settings& settings, bool list) {
  has_element_list = list;
  if (list) {
    for (Array& array : signature.arrays) array.indexed = true;
    signature.arrays.push_back({.name = "elements", .type = ValueType::int32});
    signature.lists_elements = signature.reports_faults = true;
  }
  if (op.is_numbered()) {
    const std::size_t first_input = signature.outputs().size();
    for (std::size_t n = 0; n < op.inputs.size(); ++n) {
      if (!op.inputs[n].is_numbered()) continue;
      Array& array = signature.arrays[first_input + n];
      array.indexed = true;
      array.extent = op.inputs[n].kind == InputKind::per_node
                         ? per_node_extent(lx())
                         : Extent{.values = workload.points_per_element};
    }
    add_tables(*this, 1);
    if (!op.is_vector) {
      // An element's arrays may be far larger than its part of the table, which has a node for each
      // point. So the numbering's limit does not keep them within 32 bits, and launches are cut.
      workload.can_be_cut = true;
      signature.arrays.back().extent = {.values = std::int64_t{lx()} * lx() * lx()};
      signature.arrays.back().indexed = list;
    }
    const IndexedOperator indexed{.op = op, .signature = signature, .lx = lx(), .has_list = list};
    tie_to_numbering(*this, settings, std::bind_front(make_test_data_on_mesh, indexed), list);
  }
  if (signature.arrays.size() > max_arrays) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} has {} arrays with its element list and its numbering's table, but the limit is {}",
         name, signature.arrays.size(), max_arrays);
  }
}

std::unique_ptr<TestData> PointwiseProblem::indexed_test_data(
    std::unique_ptr<TestData> plain) const {
  return make_indexed_test_data(
      {.op = op, .signature = signature, .lx = lx(), .has_list = has_element_list},
      std::move(plain));
}

Source PointwiseProblem::helper_source(const std::string& file, const Target& target, int threads,
                                       const std::string& more_macros) const {
  return assemble_source(
      *this, target,
      {.file = fmt::format("{}/checks/{}", op.is_vector ? "vector" : "element", file),
       .macros = operator_macros + parameter_macros + more_macros,
       .knobs_left_off = {"address", "evict", "occupancy", "once", "pace", "packed", "wide"},
       .schedule = {.threads = threads}});
}

void PointwiseProblem::check_source(const BuildTools& tools) const {
  if (!op.own) return;
  require_no_findings(*this,
                      tools.compile(declaration_check_source(*this, tools.device.info().target)));
}

}  // namespace semtune::core
