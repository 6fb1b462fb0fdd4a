// The mesh of poisson.cpp: 2×2×2 curved elements, with a manufactured solution on them.
#pragma once

#include <array>
#include <cmath>
#include <semtune/semtune.hpp>
#include <vector>

struct DeformedBox {
  using Vector = std::array<double, 3>;
  static constexpr int across = 2;
  static constexpr int elements = across * across * across;

  // For each point of each element.
  std::array<std::vector<double>, 6> g;  // g11, g22, g33, g12, g13, g23
  std::vector<double> exact, load;       // u, and the mass matrix times its negative Laplacian
  std::vector<int> node;                 // the same for points that coincide
  std::vector<bool> on_boundary;

  explicit DeformedBox(int lx) {
    const semtune::BasisData basis = semtune::basis_data(semtune::Basis::gll, lx);
    const int side = across * (lx - 1) + 1;
    for (int q = 0; q < elements * lx * lx * lx; ++q) {
      const int element = q / (lx * lx * lx);
      const std::array<int, 3> cell{element % across, element / across % across,
                                    element / across / across};
      const std::array<int, 3> index{q % lx, q / lx % lx, q / lx / lx % lx};
      Vector position{};
      double w3 = 1;
      int number = 0;
      bool boundary = false;
      for (int a = 0; a < 3; ++a) {
        const int line = cell[a] * (lx - 1) + index[a];
        position[a] = (cell[a] + (basis.nodes[index[a]] + 1) / 2) / across;
        w3 *= basis.weights[index[a]];
        number = number * side + line;
        boundary = boundary || line % (side - 1) == 0;
      }
      node.push_back(number);
      on_boundary.push_back(boundary);
      add_point(position, w3);
    }
  }

  // Adds up the values of points that coincide.
  [[nodiscard]] std::vector<double> gathered(std::vector<double> values) const {
    std::vector<double> sums(node.back() + 1);
    for (std::size_t q = 0; q < node.size(); ++q) sums[node[q]] += values[q];
    for (std::size_t q = 0; q < node.size(); ++q) values[q] = sums[node[q]];
    return values;
  }

 private:
  static double dot(const Vector& a, const Vector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  }
  static Vector cross(const Vector& a, const Vector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  }

  // Each coordinate of the unit cube is bent by a sine of the next.
  void add_point(const Vector& unit, double w3) {
    Vector x{};
    std::array<Vector, 3> tangent{};
    for (int a = 0; a < 3; ++a) {
      const int next = (a + 1) % 3;
      x[a] = unit[a] + 0.1 * std::sin(3 * unit[next]);
      tangent[a][a] = 0.5 / across;
      tangent[next][a] = 0.3 * std::cos(3 * unit[next]) * 0.5 / across;
    }
    const std::array c{cross(tangent[1], tangent[2]), cross(tangent[2], tangent[0]),
                       cross(tangent[0], tangent[1])};
    const double jacobian = dot(tangent[0], c[0]);
    constexpr std::array<std::array<int, 2>, 6> pairs{
        {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}};
    for (int n = 0; n < 6; ++n) g[n].push_back(w3 * dot(c[pairs[n][0]], c[pairs[n][1]]) / jacobian);
    exact.push_back(std::sin(x[0] + 2 * x[1] + 3 * x[2]));
    load.push_back(14 * exact.back() * w3 * jacobian);
  }
};
