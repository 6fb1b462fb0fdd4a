#pragma once

#include "kinds/numbering/mesh.hpp"
#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

// Holds the numberings of one operator's arrays, which all have the same elements.
using Meshes = std::vector<SharedNumbering>;

// Describes an operator that reads through numberings or a list of elements. Each table in its
// signature names its mesh, and has the terms `node_sum` if it lists the nodes' points.
struct IndexedOperator {
  Declaration op;
  Signature signature;
  std::vector<ElementSize> meshes;

  [[nodiscard]] Binding bind(const Meshes& numberings) const;

  // Each point is then a node of its own. A vector kernel's elements are single values here.
  [[nodiscard]] Binding bind_unjoined(std::int64_t elements) const;
};

}  // namespace semtune::core
