#pragma once

#include "with_host/numbers.h"

namespace semtune::core {

// Gives the size of a hexahedron, a quadrilateral or a line.
struct ElementSize {
  int lx = 0;
  int dim = 3;

  [[nodiscard]] int points() const { return kernel::points_with(lx, dim); }

  bool operator==(const ElementSize&) const = default;
};

}  // namespace semtune::core
