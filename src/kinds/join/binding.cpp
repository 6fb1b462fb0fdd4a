#include "kinds/join/binding.hpp"

#include <unordered_map>
#include <utility>

#include "kinds/numbering/tables.hpp"

namespace semtune::core {
namespace {

// Each value that changes gets a thread, which combines its places in the buffer. The values are
// in ascending order, so that neighbouring threads write to neighbouring addresses.
Binding bind_unpack(const JoinOperator& op, const Signature& signature, const Numbering& numbering,
                    const std::vector<std::int32_t>& shared_nodes, bool has_own) {
  const bool copies = op.action == JoinAction::copy;
  const bool replaces = copies || has_own;
  std::map<std::int32_t, std::vector<std::int32_t>> places_by_value;
  for (std::int32_t place = 0; place < std::ssize(shared_nodes); ++place) {
    const std::span<const std::int32_t> values =
        op.per_node ? std::span(&shared_nodes[place], 1) : numbering.points_of(shared_nodes[place]);
    for (const std::int32_t value : replaces ? values : values.first(1)) {
      std::vector<std::int32_t>& places = places_by_value[value];
      if (copies ? places.empty() : value == values.front()) places.push_back(place);
    }
  }
  std::vector<std::int32_t> targets;
  std::vector<std::span<const std::int32_t>> lists;
  for (const auto& [value, places] : places_by_value) {
    targets.push_back(replaces ? -1 - value : value);
    lists.emplace_back(places);
  }
  const std::int64_t count = std::ssize(targets);
  return with_tables(signature,
                     {sum_table(count, [&](std::int64_t n) { return lists[n]; }), targets}, count);
}

}  // namespace

std::vector<std::int32_t> nodes_with_ids(const Numbering& numbering, const SharedIds& ids) {
  if (ids.empty()) return {};
  std::unordered_map<std::int64_t, std::int32_t> node_with;
  for (const std::int64_t id : ids) node_with[id] = -1;
  for (std::int32_t node = 0; node < numbering.nodes(); ++node) {
    if (const auto wanted = node_with.find(numbering.id_of(node)); wanted != node_with.end())
      wanted->second = node;
  }
  std::vector<std::int32_t> nodes;
  for (const std::int64_t id : ids) {
    if (id < 0 || node_with[id] < 0 || numbering.points_of(node_with[id]).empty()) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "shared node {} has the id {}, which no point of the numbering has", nodes.size(), id);
    }
    nodes.push_back(node_with[id]);
  }
  return nodes;
}

Binding bind_join(const JoinOperator& op, Signature signature, const Numbering& numbering,
                  const Buffer& buffer) {
  if (!op.exchanges()) return with_tables(signature, group_tables(numbering), numbering.elements());
  const std::vector<std::int32_t> nodes = nodes_with_ids(numbering, buffer.ids);
  const bool packs = op.step == JoinStep::pack;
  signature.arrays[packs ? 0 : 1].extent = Extent::fixed(std::ssize(nodes));
  if (op.per_node) signature.arrays[packs ? 1 : 0].extent = Extent::fixed(numbering.nodes());
  if (!packs) return bind_unpack(op, signature, numbering, nodes, buffer.has_own);
  const auto values_of = [&](std::int64_t n) {
    return op.per_node ? std::span(&nodes[n], 1) : numbering.points_of(nodes[n]);
  };
  return with_tables(signature, {sum_table(std::ssize(nodes), values_of)}, std::ssize(nodes));
}

}  // namespace semtune::core
