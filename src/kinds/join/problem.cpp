#include "kinds/join/problem.hpp"

#include "kinds/join/test_data.hpp"
#include "kinds/numbering/tables.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "kinds/streaming_ceiling.hpp"

namespace semtune::core {
namespace {

std::string file_that_combines(JoinAction action) {
  if (action == JoinAction::min) return "vector/operators/cluster_min.h";
  if (action == JoinAction::max) return "vector/operators/cluster_max.h";
  if (action == JoinAction::copy) return "join/operators/replace.h";
  return action == JoinAction::sum ? "vector/operators/cluster_sum.h" : "join/operators/product.h";
}

}  // namespace

JoinProblem::JoinProblem(JoinOperator declared, int lx, const Settings& settings)
    : op(std::move(declared)) {
  name = op.name;
  precision = settings.precision;
  parameters.integers["lx"] = lx;
  workload.points_per_element = lx * lx * lx;
  family_group = op.exchanges() ? "exchange" : "groups";
  operator_macros = macro("POINT_INPUTS", "0U");
  parameter_macros = macro("TILE_ELEMENTS", tile_elements(lx)) +
                     macro("TILE_POINTS", tile_elements(lx) * workload.points_per_element);
  own_files = {{"operator.h", operator_file(name, fmt::format("#include \"{}\"\n",
                                                              file_that_combines(op.action)))}};

  const bool packs = op.step == JoinStep::pack;
  const ValueType type = real_type(precision);
  if (packs) signature.arrays.push_back({.name = "buffer", .type = type, .access = Access::write});
  for (const std::string& field : op.fields) {
    signature.arrays.push_back({.name = field,
                                .type = type,
                                .extent = {.values = workload.points_per_element},
                                .access = packs ? Access::read : Access::in_place});
  }
  if (op.step == JoinStep::unpack) signature.arrays.push_back({.name = "buffer", .type = type});
  add_tables(*this, packs ? 1 : 2);

  const auto* shared = settings.object<SharedIds>("shared_nodes");
  if (op.exchanges() && numbering_in(settings) != nullptr && shared == nullptr)
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} needs the shared nodes: set them with semtune_options_set_shared_nodes", name);
  tie_to_numbering(
      *this, settings,
      [op = op, arrays = signature,
       ids = op.exchanges() && shared != nullptr ? *shared : SharedIds{}](
          const SharedNumbering& mesh) { return make_join_test_data(op, arrays, *mesh, ids); });
}

Strategy JoinProblem::default_strategy(const Target& /*target*/) const {
  return make_strategy(family_group);
}

std::unique_ptr<TestData> JoinProblem::make_test_data(const BuildTools& /*tools*/) const {
  return make_join_test_data(*this);
}

// An exchange moves too little for a ceiling to mean anything.
std::vector<Ceiling> JoinProblem::ceilings(const Target& target) const {
  return op.exchanges() ? std::vector<Ceiling>{} : streaming_ceilings(*this, target);
}

}  // namespace semtune::core
