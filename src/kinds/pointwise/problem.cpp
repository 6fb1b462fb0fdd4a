#include "kinds/pointwise/problem.hpp"

#include "kinds/pointwise/findings.hpp"
#include "kinds/pointwise/function_parameters.hpp"
#include "kinds/pointwise/indexed_test_data.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// A kernel that has passed on other data, or within another tolerance, has not passed on these.
std::string verification_rules_of(const Declaration& op) {
  std::string text = op.ill_conditioned ? "ill conditioned\n" : "";
  if (op.tolerance) text += fmt::format("tolerance {}\n", *op.tolerance);
  const auto add_range = [&](const ArraySpec& array) {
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
                                   int workspace_values)
    : op(std::move(declared)) {
  name = op.name;
  precision = real;
  const auto add = [&](const ArraySpec& array) {
    add_array(array, array.domain == Domain::point ? counts.points : counts.nodes);
  };
  std::ranges::for_each(op.outputs, add);
  if (op.reductions() > 0)
    add({.name = "workspace",
         .role = Role::workspace,
         .type = ValueType::f64,
         .domain = Domain::call,
         .values = workspace_values});
  std::ranges::for_each(op.inputs, add);
  verification_rules = verification_rules_of(op);
  own_files = {{"operator.h", operator_file(name, op.source)}};
  if (!op.own) return;

  check_parameter_names(op);
  is_users_own = true;
  reference_source = op.reference ? ReferenceSource::caller : ReferenceSource::compiled;
  // This tells its entries from those of a built-in operator that has the same name.
  parameters.tables[HashedTable::of_source] = {.name = HashedTable::callers_own,
                                               .hash = hash_of(op.source)};
}

void PointwiseProblem::add_index_arrays(const ProblemSpec& spec, bool list) {
  if (list) add_element_list();
  if (op.is_numbered()) {
    for (ArraySpec& array : signature.arrays) {
      if (array.is_numbered()) array.indexed = true;
      if (array.domain == Domain::mesh_node) array.extent = per_node_extent(lx());
    }
    tie_to_numbering(*this, spec, 1);
    if (!op.is_vector) {
      // An element's arrays may be far larger than its part of the table, which has a node for each
      // point. So the numbering's limit does not keep them within 32 bits, and launches are cut.
      workload.can_be_cut = true;
      signature.arrays.back().extent = {.values = std::int64_t{lx()} * lx() * lx()};
      signature.arrays.back().indexed = list;
    }
  }
  if (signature.arrays.size() > max_arrays) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} has {} arrays with its element list and its numbering's table, but the limit is {}",
         name, signature.arrays.size(), max_arrays);
  }
}

Binding PointwiseProblem::bind() const { return indexed().bind(*numbering); }

std::unique_ptr<TestData> PointwiseProblem::make_test_data_for(Binding&& binding) const {
  return make_test_data_on_mesh(indexed(), numbering, std::move(binding));
}

Source PointwiseProblem::helper_source(const std::string& file, const Target& target, int threads,
                                       const std::string& more_macros) const {
  return assemble_source(
      *this, target,
      {.file = fmt::format("{}/checks/{}", op.is_vector ? "vector" : "element", file),
       .macros = operator_macros + parameter_macros + more_macros,
       .schedule = {.threads = threads}});
}

void PointwiseProblem::check_source(const BuildTools& tools) const {
  if (!op.own) return;
  require_no_findings(*this,
                      tools.compile(declaration_check_source(*this, tools.device.info().target)));
}

}  // namespace semtune::core
