#include "kinds/pointwise/binding.hpp"

#include <numeric>

#include "kinds/numbering/tables.hpp"

namespace semtune::core {
namespace {

// Counts what one mesh has.
struct MeshSize {
  std::int64_t points, nodes;
};

std::span<const ArraySpec> tables_in(const Signature& signature) {
  return std::span(signature.arrays).subspan(signature.callers_arrays().size());
}

IndexTable table_for_sums(const IndexedOperator& indexed, std::int64_t nodes,
                          const PlacesOf& points_of) {
  return indexed.op.is_vector ? sum_table(nodes, points_of) : row_table(nodes, points_of);
}

// A vector kernel's values are the nodes if it sums over them, and else the points. The list of a
// test leaves one element out.
Binding bind_to(const IndexedOperator& indexed, std::int64_t elements,
                const std::vector<MeshSize>& sizes, std::vector<IndexTable> tables) {
  Signature signature = indexed.signature;
  std::int64_t count = std::max<std::int64_t>(0, elements - (signature.lists_elements ? 1 : 0));
  if (indexed.op.is_vector)
    count = indexed.op.has_input(Terms::node_sum) ? sizes[0].nodes : sizes[0].points;
  for (ArraySpec& array : std::span(signature.arrays).first(signature.callers_arrays().size())) {
    if (indexed.op.is_vector && !array.extent.is_fixed()) array.extent = Extent::fixed(count);
    if (array.is_numbered()) {
      const MeshSize& size = sizes[array.mesh];
      array.extent = Extent::fixed(array.domain == Domain::mesh_node ? size.nodes : size.points);
    }
    // The count of a call with a list does not say how far apart they are.
    if (array.has_components_apart()) array.strides.component = array.places_for(elements);
  }
  return with_tables(signature, std::move(tables), count);
}

}  // namespace

Binding IndexedOperator::bind(const Meshes& numberings) const {
  std::vector<MeshSize> sizes;
  sizes.reserve(numberings.size());
  for (const SharedNumbering& mesh : numberings)
    sizes.push_back({.points = mesh->points(), .nodes = mesh->nodes()});
  std::vector<IndexTable> tables;
  for (const ArraySpec& table : tables_in(signature)) {
    const Numbering& mesh = *numberings[table.mesh];
    const auto points_of = [&](std::int64_t node) { return mesh.points_of(node); };
    tables.push_back(table.terms == Terms::node_sum ? table_for_sums(*this, mesh.nodes(), points_of)
                                                    : mesh.node_of_point());
  }
  return bind_to(*this, numberings.front()->elements(), sizes, std::move(tables));
}

Binding IndexedOperator::bind_unjoined(std::int64_t elements) const {
  std::vector<MeshSize> sizes;
  for (const ElementSize& size : meshes) {
    const std::int64_t points = elements * (op.is_vector ? 1 : size.points());
    sizes.push_back({.points = points, .nodes = points});
  }
  std::vector<IndexTable> tables;
  for (const ArraySpec& table : tables_in(signature)) {
    const IndexTable own(sizes[table.mesh].points);
    std::iota(own.begin(), own.end(), 0);
    const auto own_place = [&](std::int64_t n) {
      return std::span<const std::int32_t>(&own[n], 1);
    };
    tables.push_back(
        table.terms == Terms::node_sum ? table_for_sums(*this, std::ssize(own), own_place) : own);
  }
  return bind_to(*this, elements, sizes, std::move(tables));
}

}  // namespace semtune::core
