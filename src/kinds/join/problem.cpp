#include "kinds/join/problem.hpp"

#include <unordered_set>

#include "kinds/join/binding.hpp"
#include "kinds/join/test_data.hpp"
#include "kinds/numbering/tables.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

std::string file_that_combines(JoinAction action) {
  if (action == JoinAction::min) return "vector/operators/cluster_min.h";
  if (action == JoinAction::max) return "vector/operators/cluster_max.h";
  return action == JoinAction::product ? "join/operators/product.h"
                                       : "vector/operators/cluster_sum.h";
}

}  // namespace

JoinProblem::JoinProblem(JoinOperator declared, int lx, const ProblemSpec& spec)
    : op(std::move(declared)) {
  name = op.name;
  precision = spec.precision;
  const ElementSize size = spec.element_size(lx);
  parameters.set_element_size(size);
  workload.points_per_element = size.points();
  families = group_of(op.exchanges() ? "exchange" : "groups");
  parameter_macros =
      macro("TILE_ELEMENTS", tile_elements(size)) +
      macro("TILE_POINTS", tile_elements(size) * workload.points_per_element) +
      macro("PICKS_A_VALUE", op.action == JoinAction::min || op.action == JoinAction::max ? 1 : 0);
  own_files = {{"operator.h", operator_file(name, fmt::format("#include \"{}\"\n",
                                                              file_that_combines(op.action)))}};

  const bool packs = op.step == JoinStep::pack;
  if (packs) add_array({.name = "buffer", .role = Role::write, .domain = Domain::element});
  for (const std::string& field : op.fields) {
    ArraySpec array{.name = field, .role = packs ? Role::read : Role::in_place};
    if (op.per_node) {
      array.domain = Domain::element;
      array.values = static_cast<int>(per_node_extent(size).values);
    }
    add_array(std::move(array));
  }
  if (op.step == JoinStep::unpack) add_array({.name = "buffer", .domain = Domain::element});

  add_tables(*this, packs ? 1 : 2);
  require_size(numbering = spec.own.numbering, size, "that was set");
  if (!op.exchanges()) return;
  if (spec.own.shared_nodes) {
    buffer_.ids = *spec.own.shared_nodes;
  } else if (numbering && numbering->other_ranks()) {
    for (const std::int32_t node : numbering->other_ranks()->nodes)
      buffer_.ids.push_back(numbering->id_of(node));
    buffer_.has_own = true;
  } else if (numbering) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} needs the shared nodes: set them with semtune_options_set_shared_nodes, or take a "
         "numbering from semtune_mpi_numbering_create",
         name);
  }
}

std::unique_ptr<TestData> JoinProblem::make_test_data(const BuildTools& /*tools*/) const {
  return make_join_test_data(*this);
}

Binding JoinProblem::bind() const { return bind_join(op, signature, *numbering, buffer_); }

std::unique_ptr<TestData> JoinProblem::make_test_data_on_callers_mesh() const {
  const SharedNumbering part = part_to_check(numbering, workload.points_per_element);
  std::unordered_set<std::int64_t> ids;
  for (const std::int32_t node : part->node_of_point()) {
    if (!buffer_.ids.empty()) ids.insert(part->id_of(node));
  }
  Buffer shared = buffer_;
  std::erase_if(shared.ids, [&](std::int64_t id) { return !ids.contains(id); });
  return make_join_test_data(op, signature, *part, shared);
}

// An exchange moves too little for a ceiling to mean anything.
std::vector<Ceiling> JoinProblem::ceilings(const Target& target) const {
  return op.exchanges() ? std::vector<Ceiling>{} : Problem::ceilings(target);
}

}  // namespace semtune::core
