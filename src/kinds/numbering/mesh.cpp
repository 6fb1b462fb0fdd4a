#include "kinds/numbering/mesh.hpp"

#include "support/random.hpp"

namespace semtune::core {
namespace {

// The next element along each direction is a fixed number further on, and the last ones wrap
// around.
std::vector<std::int64_t> box_ids(int lx, std::int64_t elements) {
  std::int64_t side = 1;
  while (side * side * side < elements) ++side;
  const int last = lx - 1;
  std::vector<std::int64_t> ids;
  ids.reserve(elements * lx * lx * lx);
  for (std::int64_t element = 0; element < elements; ++element) {
    for (int row = 0; row < lx * lx; ++row) {
      const int j = row % lx;
      const int k = row / lx;
      const std::int64_t owner = (element + j / last * side + k / last * side * side) % elements;
      const auto id_at = [&](std::int64_t of, int i) {
        return 1 + i + lx * (j % last + lx * (k % last + lx * of));
      };
      for (int i = 0; i < last; ++i) ids.push_back(id_at(owner, i));
      ids.push_back(id_at((owner + 1) % elements, 0));
    }
  }
  return ids;
}

// It joins points at random, mostly up to ten at a time and now and then up to a hundred.
std::vector<std::int64_t> irregular_ids(std::int64_t points) {
  Random random(3);
  const auto below = [&](std::int64_t end) {
    return static_cast<std::int64_t>(random.between(0, static_cast<double>(end)));
  };
  std::vector<std::int64_t> ids;
  for (std::int64_t id = 1; std::ssize(ids) < points; ++id)
    ids.insert(ids.end(), 1 + below(id % 50 == 0 ? 100 : 2 + id % 9), id);
  ids.resize(points);
  for (std::int64_t q = 1; q < points; ++q) std::swap(ids[q], ids[below(q + 1)]);
  return ids;
}

}  // namespace

SharedNumbering make_test_mesh(int lx, std::int64_t elements, TestMesh shape) {
  const std::vector<std::int64_t> ids =
      shape == TestMesh::box ? box_ids(lx, elements) : irregular_ids(elements * lx * lx * lx);
  return std::make_shared<const Numbering>(lx, elements, ids.data());
}

TestSize irregular_test_size(int lx) {
  return {.elements = 3 + 9000 / (lx * lx * lx), .misaligned = true, .mesh = TestMesh::irregular};
}

void tie_to_numbering(Problem& problem, const ProblemSpec& spec, int tables) {
  problem.needs_numbering = true;
  problem.numbering = spec.own.numbering;
  problem.workload.can_be_cut = false;
  problem.signature.arrays.insert(problem.signature.arrays.end(), tables,
                                  {.name = "table",
                                   .type = ValueType::int32,
                                   .domain = Domain::call,
                                   .owner = Owner::plan,
                                   .extent = Extent::fixed(0)});
  if (problem.numbering && problem.numbering->lx() != problem.lx()) {
    fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but the numbering that was set has {}", problem.lx(),
         problem.numbering->lx());
  }
}

Binding with_tables(Signature signature, std::vector<std::string> tables, std::int64_t count) {
  for (std::size_t n = 0; n < tables.size(); ++n) {
    Extent& extent = signature.arrays[signature.callers_arrays().size() + n].extent;
    if (extent.is_fixed()) extent = Extent::fixed(std::ssize(tables[n]) / 4);
  }
  return {.signature = std::move(signature), .plan_arrays = std::move(tables), .count = count};
}

}  // namespace semtune::core
