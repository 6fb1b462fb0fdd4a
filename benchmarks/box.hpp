// A mesh whose nodes are in lexicographic order.
#pragma once

#include <cmath>
#include <semtune/semtune.hpp>

// A box with about so many nodes, and lx of them along each element.
struct Box {
  int lx, dim;
  std::int64_t elements = 1, nodes = 1;
  std::vector<std::int64_t> node_of_point;

  Box(int nodes_1d, int directions, double wanted) : lx(nodes_1d), dim(directions) {
    const std::int64_t across =
        std::max(2L, std::lround((std::pow(wanted, 1.0 / dim) - 1) / (lx - 1)));
    const std::int64_t side = across * (lx - 1) + 1;
    for (int d = 0; d < dim; ++d) {
      elements *= across;
      nodes *= side;
    }
    for (std::int64_t e = 0; e < elements; ++e) {
      const std::int64_t corner =
          (lx - 1) * (e % across + side * (e / across % across + side * (e / across / across)));
      for (int q = 0; q < points(lx); ++q)
        node_of_point.push_back(corner + q % lx + side * (q / lx % lx + side * (q / lx / lx)));
    }
  }

  [[nodiscard]] int points(int side) const { return dim == 2 ? side * side : side * side * side; }
  [[nodiscard]] semtune::Numbering numbering() const {
    return semtune::Numbering::from_nodes(lx, node_of_point, nodes, dim);
  }
};
