// The mesh of the Poisson examples: a box of curved elements, as coordinates and ids.
#pragma once

#include <array>
#include <cmath>
#include <semtune/semtune.hpp>
#include <vector>

struct DeformedBox {
  int lx;
  std::int64_t elements;
  // These have one value for each point of each element.
  std::array<std::vector<double>, 3> coordinates;
  std::vector<std::int64_t> ids;  // the same for points that coincide
  std::vector<bool> on_boundary;

  // Takes these cells of a box with `across` cells along each side. A periodic box joins its
  // opposite faces.
  DeformedBox(int nodes_per_side, int across, const std::vector<int>& cells, bool periodic = false)
      : lx(nodes_per_side), elements(static_cast<std::int64_t>(cells.size())) {
    const std::vector<double> nodes = semtune::basis_data(semtune::Basis::gll, lx).nodes;
    const int last_line = across * (lx - 1);
    for (const int number : cells) {
      const std::array<int, 3> cell{number % across, number / across % across,
                                    number / across / across};
      for (int q = 0; q < lx * lx * lx; ++q) {
        const std::array<int, 3> index{q % lx, q / lx % lx, q / lx / lx};
        std::array<double, 3> unit{};
        std::int64_t id = 0;
        bool boundary = false;
        for (int a = 2; a >= 0; --a) {
          const int line = cell[a] * (lx - 1) + index[a];
          unit[a] = (cell[a] + (nodes[index[a]] + 1) / 2) / across;
          id = id * (last_line + 1) + (periodic ? line % last_line : line);
          boundary = boundary || line % last_line == 0;
        }
        // Each coordinate of the unit cube is bent by a sine of the next.
        for (int a = 0; a < 3; ++a)
          coordinates[a].push_back(unit[a] + 0.1 * std::sin(3 * unit[(a + 1) % 3]));
        ids.push_back(id + 1);
        on_boundary.push_back(boundary && !periodic);
      }
    }
  }
};
