#include "kinds/pointwise/binding.hpp"

#include <numeric>

#include "kinds/numbering/tables.hpp"

namespace semtune::core {
namespace {

// Counts what one mesh has.
struct MeshSize {
  std::int64_t elements, points, nodes;
};

// A vector kernel's values are the nodes if it sums over them, and else the points. The list of a
// test leaves one element out.
Binding bind_to(const IndexedOperator& indexed, MeshSize size, std::vector<std::string> tables) {
  Signature signature = indexed.signature;
  std::int64_t count =
      std::max<std::int64_t>(0, size.elements - (signature.lists_elements ? 1 : 0));
  if (indexed.op.is_vector)
    count = indexed.op.has_input(Terms::node_sum) ? size.nodes : size.points;
  for (ArraySpec& array : signature.arrays) {
    if (indexed.op.is_vector && !array.extent.is_fixed()) array.extent = Extent::fixed(count);
    if (array.is_numbered())
      array.extent = Extent::fixed(array.domain == Domain::mesh_node ? size.nodes : size.points);
  }
  return with_tables(signature, std::move(tables), count);
}

}  // namespace

Binding IndexedOperator::bind(const Numbering& mesh) const {
  return bind_to(
      *this, {.elements = mesh.elements(), .points = mesh.points(), .nodes = mesh.nodes()},
      {op.has_input(Terms::node_sum)
           ? sum_table(mesh.nodes(), [&](std::int64_t node) { return mesh.points_of(node); })
           : raw_bytes_of(mesh.node_of_point())});
}

Binding IndexedOperator::bind_unjoined(std::int64_t elements, std::int64_t points) const {
  const MeshSize size{.elements = elements, .points = points, .nodes = points};
  if (!op.is_numbered()) return bind_to(*this, size, {});
  std::vector<std::int32_t> own(points);
  std::iota(own.begin(), own.end(), 0);
  if (!op.has_input(Terms::node_sum)) return bind_to(*this, size, {raw_bytes_of(own)});
  return bind_to(*this, size,
                 {sum_table(points, [&](std::int64_t n) { return std::span(own).subspan(n, 1); })});
}

}  // namespace semtune::core
