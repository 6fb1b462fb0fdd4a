// One rank's share of a mesh of hexahedra.
#pragma once

#include <algorithm>
#include <semtune/semtune.hpp>
#include <vector>

namespace multigrid {

struct Mesh {
  std::vector<std::int64_t> vertices;  // 8 ids for each element, in the order of gmsh and VTK
  int lx = 2;                          // the elements' shapes are given at this many GLL points
  std::vector<double> coordinates;     // x, y and z of each of those points, with r fastest
  std::vector<semtune::Face> dirichlet_faces;

  [[nodiscard]] std::int64_t elements() const {
    return static_cast<std::int64_t>(vertices.size() / 8);
  }

  // Gives x, y and z of each node of a numbering of these elements.
  [[nodiscard]] std::vector<double> coordinates_of(const semtune::Numbering& numbering) const {
    const int to = numbering.lx();
    const std::vector<double> matrix =
        semtune::interpolation_matrix(semtune::Basis::gll, lx, semtune::Basis::gll, to);
    const std::vector<std::int64_t> node_of_point = numbering.node_of_point();
    std::vector<double> result(3 * numbering.nodes());
    auto node = node_of_point.begin();
    const int per_element = 3 * lx * lx * lx;
    for (auto first = coordinates.begin(); first != coordinates.end(); first += per_element) {
      std::vector<double> x(first, first + per_element);
      for (const int stride : {3, 3 * to, 3 * to * to}) x = interpolated(x, matrix, stride);
      for (std::size_t q = 0; q < x.size(); q += 3) std::copy_n(&x[q], 3, &result[3 * *node++]);
    }
    return result;
  }

  // They are the faces of the boundary that are not Dirichlet faces.
  [[nodiscard]] std::vector<semtune::Face> robin_faces(const semtune::Numbering& numbering) const {
    std::vector<bool> is_dirichlet(6 * elements());
    for (const auto& [element, face] : dirichlet_faces) is_dirichlet[6 * element + face] = true;
    std::vector<semtune::Face> faces;
    for (const auto& [element, face] : numbering.boundary_faces()) {
      if (!is_dirichlet[6 * element + face]) faces.push_back({element, face});
    }
    return faces;
  }

 private:
  // Interpolates along the direction whose points are `stride` values apart.
  [[nodiscard]] std::vector<double> interpolated(const std::vector<double>& values,
                                                 const std::vector<double>& matrix,
                                                 std::size_t stride) const {
    const std::size_t from = lx;
    const std::size_t to = matrix.size() / from;
    std::vector<double> result(values.size() / from * to);
    for (std::size_t row = 0; row < values.size() / stride; ++row) {
      for (std::size_t q = 0; q < to; ++q) {
        const double factor = matrix[q + to * (row % from)];
        double* sum = &result[stride * (q + to * (row / from))];
        for (std::size_t n = 0; n < stride; ++n) sum[n] += factor * values[stride * row + n];
      }
    }
    return result;
  }
};

}  // namespace multigrid
