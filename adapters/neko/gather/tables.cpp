#include "neko/gather/tables.hpp"

#include <algorithm>
#include <set>

#include "neko/kernels/catalogue.hpp"

namespace semtune::neko {
namespace {

// This is the limit of a numbering.
constexpr std::int64_t max_numbered_points = std::int64_t{1} << 29U;

// Neko does not pass lx. Any that divides the array gives the right sums, and the true one gives
// the fastest: it is the largest at which no shared point lies inside an element.
int lx_of(const std::vector<int>& shared_points, std::int64_t array_points) {
  for (int lx = max_lx; lx >= min_lx; --lx) {
    const auto is_on_surface = [lx](int point) {
      const auto is_end = [lx](int index) { return index % lx == 0 || index % lx == lx - 1; };
      return is_end(point - 1) || is_end((point - 1) / lx) || is_end((point - 1) / (lx * lx));
    };
    if (array_points % (std::int64_t{1} * lx * lx * lx) == 0 &&
        std::ranges::all_of(shared_points, is_on_surface))
      return lx;
  }
  return 0;
}

// Gives each point's node, or 0 if it is not listed.
std::optional<std::vector<std::int64_t>> ids_of_points(const GatherTables& tables,
                                                       std::int64_t array_points) {
  const std::int64_t listed = std::ssize(tables.points);
  std::vector<std::int64_t> ids(array_points);
  std::vector<bool> node_is_taken(listed + 1);
  std::int64_t next = 0;
  const auto add_group = [&](int length) {
    if (length < 1 || next + length > listed) return false;
    const int node = tables.nodes[next];
    if (node < 1 || node > listed || node_is_taken[node]) return false;
    node_is_taken[node] = true;
    for (const std::int64_t end = next + length; next < end; ++next) {
      const int point = tables.points[next];
      if (tables.nodes[next] != node || point < 1 || point > array_points || ids[point - 1] != 0)
        return false;
      ids[point - 1] = node;
    }
    return true;
  };
  for (std::size_t group = 0; group < tables.lengths.size(); ++group) {
    if (tables.offsets[group] != next || !add_group(tables.lengths[group])) return std::nullopt;
  }
  if (next != std::abs(tables.first_face_point) - 1) return std::nullopt;
  const int points_at_face_node = tables.first_face_point < 0 ? 1 : 2;
  while (next < listed) {
    if (!add_group(points_at_face_node)) return std::nullopt;
  }
  return ids;
}

}  // namespace

std::optional<GatheredMesh> mesh_of(const GatherTables& tables, std::int64_t array_points) {
  if (array_points > max_numbered_points) return std::nullopt;
  const auto ids = ids_of_points(tables, array_points);
  if (!ids) return std::nullopt;
  const int lx = lx_of(tables.points, array_points);
  if (lx == 0) return std::nullopt;

  // A buffer has the nodes in the order of their numbers, so those must leave no gap.
  std::vector<std::int64_t> shared_ids;
  if (tables.first_face_point < 0) {
    const std::set<std::int64_t> nodes(tables.nodes.begin(), tables.nodes.end());
    shared_ids.assign(nodes.begin(), nodes.end());
    if (!nodes.empty() && shared_ids.back() != std::ssize(shared_ids)) return std::nullopt;
  }
  const std::int64_t elements = array_points / lx / lx / lx;
  return GatheredMesh{lx, elements, Numbering(lx, elements, *ids, Zero::unshared), shared_ids};
}

}  // namespace semtune::neko
