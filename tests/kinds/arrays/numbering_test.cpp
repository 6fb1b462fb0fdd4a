// Numberings that are large enough for several threads to make them.
#include <random>
#include <set>

#include "kinds/numbering/mesh.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {

TEST_CASE("A large numbering joins equal ids, whether they are small, scattered or marks",
          "[threads]") {
  constexpr std::int64_t elements = 40000;
  const std::int64_t spacing = GENERATE(std::int64_t{1}, (std::int64_t{1} << 40) + 7);
  std::minstd_rand random(1);
  std::vector<std::int64_t> ids(8 * elements);
  for (std::int64_t& id : ids) id = spacing * static_cast<std::int64_t>(random() % 100000);
  const core::Numbering numbering({.lx = 2}, elements, ids.data(),
                                  spacing == 1 ? core::ZeroId::node : core::ZeroId::unshared);
  std::int64_t points = 0;
  std::set<std::int64_t> seen;
  bool is_right = true;
  for (std::int64_t node = 0, last_element = 0; node < numbering.nodes(); ++node) {
    const std::span<const std::int32_t> own = numbering.points_of(node);
    const bool is_mark = numbering.id_of(node) == core::Numbering::no_id;
    is_right = is_right && std::ranges::is_sorted(own) &&
               std::exchange(last_element, own.back() / 8) <= own.back() / 8 &&
               (is_mark ? own.size() == 1 : seen.insert(numbering.id_of(node)).second);
    for (const std::int32_t point : own)
      is_right = is_right && numbering.node_of_point()[point] == node &&
                 ids[point] == (is_mark ? 0 : numbering.id_of(node));
    points += std::ssize(own);
  }
  CHECK(is_right);
  CHECK(points == std::ssize(ids));
}

// A plan is checked on only a part of such a mesh, so this holds the whole tables to plain loops.
TEST_CASE("The tables of a large numbering in the caller's order are right at every node") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  constexpr int nodes = 300000;
  std::minstd_rand random(2);
  std::vector<std::int32_t> node_of_point(8 * 70001);
  std::vector<double> values;
  std::vector<double> sums(nodes);
  for (std::int32_t& node : node_of_point) {
    node = static_cast<std::int32_t>(random() % (random() % 4 == 0 ? 9999 : nodes));
    sums[node] += values.emplace_back(1.0 / static_cast<double>(random()));
  }
  const Options options = Options().numbering(Numbering::from_nodes(2, node_of_point, nodes));
  const Plan gather = tune_or_load(2, Options(options).op("gather"));
  Array<double> at_points(gather, values);
  Array<double> at_nodes(gather, nodes, 1.0);
  gather.apply(70001, {at_nodes}, {at_points});
  CHECK((at_nodes.to_host() == sums));
  tune_or_load(2, Options(options).op("gather_scatter")).apply(70001, {at_points}, {});
  std::ranges::transform(node_of_point, values.begin(),
                         [&](std::int32_t node) { return sums[node]; });
  CHECK((at_points.to_host() == values));

  const Plan pack = tune_or_load(
      2, Options(options).op("pack").shared_nodes({node_of_point[3], node_of_point[99999]}));
  Array<double> buffer(pack, 2);
  pack.apply(70001, {buffer}, {Array<double>(pack, values.size(), 1.0)});
  CHECK(buffer.to_host()[1] == std::ranges::count(node_of_point, node_of_point[99999]));
}

}  // namespace semtune::test
