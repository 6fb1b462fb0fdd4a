#include "adapters/neko/mock/mesh.hpp"

namespace mock_neko {

Mesh::Mesh(int points)
    : lx(points), size(elements * cubed(lx)), off_floor(1, size), off_ceiling(1, size) {
  const int period = 2 * (lx - 1);
  points_of_nodes.resize(std::size_t{1} * period * period * lx);
  for (int q = 0; q < static_cast<int>(size); ++q) {
    const int k = q / (lx * lx) % lx;
    const int e = q / (lx * lx * lx);
    const int x = (q % lx + e % 2 * (lx - 1)) % period;
    const int y = (q / lx % lx + e / 2 * (lx - 1)) % period;
    points_of_nodes[x + period * (y + period * k)].push_back(q);
    if (k == 0) off_floor[q] = 0;
    if (k == lx - 1) off_ceiling[q] = 0;
  }
  std::ranges::stable_sort(points_of_nodes, std::greater(), &std::vector<std::size_t>::size);
}

Values Mesh::joined_within_rank(const Values& u, int op) const {
  Values result(size);
  for (const std::vector<std::size_t>& points : points_of_nodes) {
    double value = u[points[0]];
    for (std::size_t n = 1; n < points.size(); ++n) value = combined(op, value, u[points[n]]);
    for (const std::size_t point : points) result[point] = value;
  }
  return result;
}

Values Mesh::joined(const Values& u) const {
  Values result = joined_within_rank(u, sum);
  for (std::size_t q = 0; q < size; ++q) result[q] *= is_shared(q) ? 2 : 1;
  return result;
}

Tables Mesh::tables(bool shared) const {
  std::vector<int> nodes;
  std::vector<int> listed;
  std::vector<int> lengths;
  std::vector<int> offsets;
  const std::size_t copies_on_face = shared ? 1 : 2;
  int node = 0;
  int grouped = 0;
  for (const std::vector<std::size_t>& points : points_of_nodes) {
    if (is_shared(points[0]) != shared || points.size() < copies_on_face) continue;
    if (points.size() > copies_on_face) {
      offsets.push_back(grouped);
      grouped += lengths.emplace_back(static_cast<int>(points.size()));
    }
    nodes.insert(nodes.end(), points.size(), ++node);
    for (const std::size_t point : points) listed.push_back(static_cast<int>(point) + 1);
  }
  const auto table = [](const std::vector<int>& numbers) {
    return arrays().with_bytes(raw_bytes_of(numbers));
  };
  return {table(nodes),
          table(listed),
          table(lengths),
          table(offsets),
          static_cast<int>(listed.size()),
          static_cast<int>(lengths.size()),
          grouped + 1};
}

std::vector<std::size_t> Mesh::shared_nodes() const {
  std::vector<std::size_t> firsts;
  for (const std::vector<std::size_t>& points : points_of_nodes) {
    if (is_shared(points[0])) firsts.push_back(points[0]);
  }
  return firsts;
}

}  // namespace mock_neko
