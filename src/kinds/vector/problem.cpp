#include "kinds/vector/problem.hpp"

#include "kinds/pointwise/indexed_test_data.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "kinds/vector/test_data.hpp"

namespace semtune::core {
namespace {

// The workspace has a counter ahead of the partial results.
int workspace_values(const VectorOperator& op) {
  return 1 + (op.form == VectorForm::list_reduce ? max_listed_vectors * max_list_blocks
                                                 : op.declared.reductions() * max_reduction_blocks);
}

}  // namespace

VectorProblem::VectorProblem(const VectorOperator& vector_op, Precision real, int cluster_width)
    : PointwiseProblem(vector_op.declared, {.precision = real}, workspace_values(vector_op)),
      form(vector_op.form),
      within_cluster(vector_op.within_cluster),
      cluster(form == VectorForm::cluster ? cluster_width : 0) {
  if (form == VectorForm::cluster) {
    parameters.integers["cluster"] = cluster;
    parameter_macros = macro("CLUSTER", cluster);
    signature.arrays.front().extent.elements = cluster;
  }
  if (form == VectorForm::list_stream || form == VectorForm::list_reduce) add_list();
  workload.can_be_cut = form == VectorForm::stream || form == VectorForm::cluster;
  families = group_of(name_of(form));
  operator_macros += macro("CONTINUES_SUM", op.continues_sum ? 1 : 0);
}

VectorProblem::VectorProblem(const VectorOperator& vector_op, int lx, const ProblemSpec& spec)
    : VectorProblem(vector_op, spec.precision, 0) {
  parameters.set_element_size(spec.element_size(lx));
  workload.points_per_element = element_size().points();
  for (ArraySpec& array : signature.arrays) {
    if (array.extent.is_fixed()) continue;
    array.extent = op.has_input(Terms::node_sum) && !array.is_numbered()
                       ? per_node_extent(element_size())
                       : Extent{.values = workload.points_per_element};
  }
  add_index_arrays(spec, false);
}

void VectorProblem::add_list() {
  std::vector<ArraySpec>& arrays = signature.arrays;
  // Each vector has a sum, which is the first output, or a coefficient, which is the first input.
  arrays[form == VectorForm::list_reduce ? 0 : 1].domain = Domain::listed_vector;
  signature.reports_faults = form == VectorForm::list_stream;
  signature.list = {.pointers = arrays.size(),
                    .length = arrays.size() + 1,
                    .vector = {.name = "v", .type = real_type(precision)}};
  add_array({.name = "v", .type = ValueType::pointer, .domain = Domain::listed_vector});
  add_array(ArraySpec::scalar("count", Owner::callers_host));
}

std::unique_ptr<TestData> VectorProblem::make_test_data(const BuildTools& tools) const {
  if (needs_numbering) {
    const VectorProblem plain(with_pointwise_form(op.without_numbering()), precision, 0);
    return make_indexed_test_data(indexed(), plain.make_test_data(tools));
  }
  if (signature.list) return make_list_test_data(*this);
  return cluster > 0 ? make_cluster_test_data(*this) : make_pointwise_test_data(*this, tools);
}

}  // namespace semtune::core
