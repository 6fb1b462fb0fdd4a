#include "kinds/vector/problem.hpp"

#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "kinds/streaming_ceiling.hpp"
#include "kinds/vector/test_data.hpp"

namespace semtune::core {
namespace {

std::vector<Array> outputs_of(const VectorOperator& op, ValueType type, int cluster) {
  if (op.form != VectorForm::reduce) {
    return {{.name = op.output,
             .type = type,
             .extent = {.elements = std::max(1, cluster)},
             .access = op.in_place ? Access::in_place : Access::write}};
  }
  // Sums are doubles in either precision. The workspace has a counter ahead of the partial sums.
  return {{.name = op.output, .extent = Extent::fixed(1), .access = Access::reduced},
          {.name = "workspace",
           .extent = Extent::fixed(1 + max_reduction_blocks),
           .access = Access::workspace}};
}

}  // namespace

VectorProblem::VectorProblem(VectorOperator declared, Precision real, int cluster_width)
    : op(std::move(declared)), cluster(op.form == VectorForm::cluster ? cluster_width : 0) {
  name = op.name;
  precision = real;
  if (op.form == VectorForm::cluster) {
    parameters.integers["cluster"] = cluster;
    parameter_macros = macro("CLUSTER", cluster);
  }
  const ValueType type = op.bytewise ? ValueType::byte : real_type(precision);
  signature.arrays = outputs_of(op, type, cluster);
  for (const std::string& scalar : op.scalars) {
    signature.arrays.push_back({.name = scalar, .type = type, .extent = Extent::fixed(1)});
  }
  for (const std::string& vector : op.vectors)
    signature.arrays.push_back({.name = vector, .type = type});
  workload = {.can_be_cut = op.form != VectorForm::reduce};
  family_group = name_of(op.form);
  search_version = 1;
  const auto is_vector = [](const Array& input) { return !input.extent.is_fixed(); };
  operator_macros = macro("POINT_INPUTS", mask_of(signature.callers_inputs(), is_vector)) +
                    macro("IN_PLACE", op.in_place ? 1 : 0) + macro("BYTEWISE", op.bytewise ? 1 : 0);
  own_files = {{"operator.h",
                operator_file(name, fmt::format("#include \"vector/operators/{}.h\"\n", name))}};
}

Strategy VectorProblem::default_strategy(const Target& /*target*/) const {
  return make_strategy(name_of(op.form));
}

std::unique_ptr<TestData> VectorProblem::make_test_data(const BuildTools& /*tools*/) const {
  return make_vector_test_data(*this);
}

std::vector<Ceiling> VectorProblem::ceilings(const Target& target) const {
  return streaming_ceilings(*this, target);
}

}  // namespace semtune::core
