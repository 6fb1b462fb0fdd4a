#pragma once

#include <string>
#include <vector>

namespace semtune::core {

// Holds the nodes of an element along one direction, their weights, and the derivative on them.
struct Basis {
  std::string name;                // gll, gauss or own
  std::vector<double> derivative;  // column-major
  std::vector<double> weights;
  std::vector<double> nodes;  // a caller's own basis may have none

  [[nodiscard]] int lx() const { return static_cast<int>(weights.size()); }
  [[nodiscard]] double d(int i, int l) const { return derivative[i + weights.size() * l]; }
};

// Holds the matrix that takes values from an element's nodes to other points, along one direction.
struct Interpolation {
  int lx = 0;
  int lxd = 0;
  std::vector<double> matrix;  // column-major

  [[nodiscard]] double at(int q, int l) const { return matrix[q + lxd * l]; }
};

// Says why the derivative of an operator's points, or their weights and coordinates, are not those
// of what is interpolated there. A text is empty if all is well.
struct Misfit {
  std::string of_derivatives;
  std::string of_places;
};

}  // namespace semtune::core
