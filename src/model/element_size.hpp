#pragma once

namespace semtune::core {

// Gives the size of a hexahedron or a quadrilateral.
struct ElementSize {
  int lx = 0;
  int dim = 3;

  [[nodiscard]] int points() const { return dim == 3 ? lx * lx * lx : lx * lx; }

  bool operator==(const ElementSize&) const = default;
};

}  // namespace semtune::core
