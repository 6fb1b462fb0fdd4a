#include "kinds/join/binding.hpp"

#include <unordered_map>
#include <utility>

#include "kinds/numbering/tables.hpp"

namespace semtune::core {
namespace {

// Each point of a shared node gets a thread, which reads the node's first place in the buffer. The
// points are in ascending order, so that neighbouring threads write to neighbouring addresses.
Binding bind_copy(const Signature& signature, const Numbering& numbering,
                  const std::vector<std::int32_t>& shared_nodes) {
  std::map<std::int32_t, std::int32_t> place_by_point;
  for (std::int32_t place = 0; place < std::ssize(shared_nodes); ++place) {
    for (const std::int32_t point : numbering.points_of(shared_nodes[place]))
      place_by_point.try_emplace(point, place);
  }
  std::vector<std::int32_t> points;
  std::vector<std::int32_t> places;
  for (const auto& [point, place] : place_by_point) {
    points.push_back(point);
    places.push_back(place);
  }
  const auto place_of = [&](std::int64_t n) {
    return std::span(std::as_const(places)).subspan(n, 1);
  };
  return with_tables(signature, {sum_table(std::ssize(points), place_of), points},
                     std::ssize(points));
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
                  const std::vector<std::int32_t>& shared_nodes) {
  if (!op.exchanges()) return with_tables(signature, group_tables(numbering), numbering.elements());
  const std::int64_t length = std::ssize(shared_nodes);
  signature.arrays[op.step == JoinStep::pack ? 0 : 1].extent = Extent::fixed(length);
  if (op.step == JoinStep::pack) {
    return with_tables(
        signature,
        {sum_table(length, [&](std::int64_t n) { return numbering.points_of(shared_nodes[n]); })},
        length);
  }
  if (op.action == JoinAction::copy) return bind_copy(signature, numbering, shared_nodes);

  // A node that several ranks share has several places in the buffer, and one thread takes them
  // all.
  std::map<std::int32_t, std::vector<std::int32_t>> places_by_point;
  for (std::int32_t place = 0; place < length; ++place)
    places_by_point[numbering.points_of(shared_nodes[place]).front()].push_back(place);
  std::vector<std::int32_t> points;
  points.reserve(places_by_point.size());
  for (const auto& [point, places] : places_by_point) points.push_back(point);
  const auto places_of = [&](std::int64_t n) -> std::span<const std::int32_t> {
    return places_by_point.at(points[n]);
  };
  return with_tables(signature, {sum_table(std::ssize(points), places_of), points},
                     std::ssize(points));
}

}  // namespace semtune::core
