#pragma once

#include "kinds/numbering/mesh.hpp"
#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

// Describes an operator that reads through a numbering or a list of elements.
struct IndexedOperator {
  Declaration op;
  Signature signature;
  int lx = 0;

  [[nodiscard]] Binding bind(const Numbering& mesh) const;
  // Each point is then a node of its own.
  [[nodiscard]] Binding bind_unjoined(std::int64_t elements, std::int64_t points) const;
};

}  // namespace semtune::core
