#include "kinds/numbering/mesh.hpp"

#include "support/random.hpp"

namespace semtune::core {
namespace {

// The next element along each direction is a fixed number further on, and the last ones wrap
// around.
std::vector<std::int64_t> box_ids(ElementSize size, std::int64_t elements) {
  const int lx = size.lx;
  std::int64_t side = 1;
  while (side * side * (size.dim == 3 ? side : 1) < elements) ++side;
  const int last = lx - 1;
  const std::int64_t points = size.points();
  std::vector<std::int64_t> ids;
  ids.reserve(elements * points);
  for (std::int64_t element = 0; element < elements; ++element) {
    for (int row = 0; row < points / lx; ++row) {
      const int j = row % lx;
      const int k = row / lx;
      const std::int64_t owner = (element + j / last * side + k / last * side * side) % elements;
      const auto id_at = [&](std::int64_t of, int i) {
        return 1 + i + lx * (j % last + lx * (k % last)) + points * of;
      };
      for (int i = 0; i < last; ++i) ids.push_back(id_at(owner, i));
      ids.push_back(id_at((owner + 1) % elements, 0));
    }
  }
  return ids;
}

// It joins points at random, mostly up to ten at a time and now and then up to a hundred.
std::vector<std::int64_t> irregular_nodes(std::int64_t points, unsigned seed) {
  Random random(3 + seed);
  const auto below = [&](std::int64_t end) {
    return static_cast<std::int64_t>(random.between(0, static_cast<double>(end)));
  };
  std::vector<std::int64_t> nodes;
  for (std::int64_t node = 1; std::ssize(nodes) < points; ++node)
    nodes.insert(nodes.end(), below(node % 50 == 0 ? 101 : 3 + node % 9), node);
  nodes.resize(points);
  for (std::int64_t q = 1; q < points; ++q) std::swap(nodes[q], nodes[below(q + 1)]);
  return nodes;
}

}  // namespace

SharedNumbering make_test_mesh(ElementSize size, std::int64_t elements, TestMesh shape,
                               unsigned seed) {
  if (shape == TestMesh::box)
    return std::make_shared<const Numbering>(size, elements, box_ids(size, elements).data());
  return std::make_shared<const Numbering>(Numbering::from_nodes(
      size, elements, irregular_nodes(elements * size.points(), seed).data()));
}

TestSize irregular_test_size(ElementSize size) {
  return {.elements = 3 + 9000 / size.points(), .misaligned = true, .mesh = TestMesh::irregular};
}

SharedNumbering part_to_check(const SharedNumbering& mesh, int element_points) {
  constexpr std::int64_t most_points = 1 << 15;
  constexpr std::int64_t runs = 4;
  const std::int64_t run = 1 + most_points / runs / element_points;
  const bool is_small = mesh->elements() <= runs * run;
  if (is_small && mesh->nodes() <= 2 * most_points) return mesh;
  std::vector<std::int64_t> elements(is_small ? mesh->elements() : runs * run);
  for (std::int64_t n = 0; n < std::ssize(elements); ++n)
    elements[n] = n + n / run * (mesh->elements() - std::ssize(elements)) / (runs - 1);
  return std::make_shared<const Numbering>(mesh->part(elements));
}

void add_tables(Problem& problem, std::size_t tables) {
  problem.needs_numbering = true;
  problem.workload.can_be_cut = false;
  problem.signature.arrays.insert(problem.signature.arrays.end(), tables,
                                  {.name = "table",
                                   .type = ValueType::int32,
                                   .domain = Domain::call,
                                   .owner = Owner::plan,
                                   .extent = Extent::fixed(0)});
}

void require_size(const SharedNumbering& numbering, ElementSize size, std::string_view whose) {
  if (!numbering || numbering->element_size() == size) return;
  const ElementSize other = numbering->element_size();
  if (other.lx != size.lx)
    fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but the numbering {} has {}", size.lx, whose, other.lx);
  fail(SEMTUNE_BAD_ARGUMENT, "dim is {}, but the numbering {} has {}", size.dim, whose, other.dim);
}

Binding with_tables(Signature signature, std::vector<IndexTable> tables, std::int64_t count) {
  for (std::size_t n = 0; n < tables.size(); ++n) {
    Extent& extent = signature.arrays[signature.callers_arrays().size() + n].extent;
    if (extent.is_fixed()) extent = Extent::fixed(std::ssize(tables[n]));
  }
  return {.signature = std::move(signature), .tables = std::move(tables), .count = count};
}

}  // namespace semtune::core
