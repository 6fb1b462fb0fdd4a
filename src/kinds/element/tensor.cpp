#include "kinds/element/tensor.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace semtune::core {
namespace {

int points_of(const Basis& basis) { return basis.lx() * basis.lx() * basis.lx(); }

std::array<int, 3> strides_of(const Basis& basis) {
  return {1, basis.lx(), basis.lx() * basis.lx()};
}

Values differentiate(const Basis& basis, const Values& u, int direction, bool transposed) {
  const int n = basis.lx();
  const int stride = strides_of(basis)[direction];
  Values result(u.size());
  const auto points = static_cast<int>(u.size());
  for (int point = 0; point < points && stride < points; ++point) {
    const int i = point / stride % n;
    double sum = 0;
    for (int l = 0; l < n; ++l) {
      sum += (transposed ? basis.d(l, i) : basis.d(i, l)) * u[point + (l - i) * stride];
    }
    result[point] = sum;
  }
  return result;
}

// A value for each index, spread along each direction in turn.
Triple spread(const Basis& basis, const std::vector<double>& line) {
  Triple result;
  for (int direction = 0; direction < 3; ++direction) {
    result[direction].resize(points_of(basis));
    for (int point = 0; point < points_of(basis); ++point) {
      result[direction][point] = line[point / strides_of(basis)[direction] % basis.lx()];
    }
  }
  return result;
}

}  // namespace

Values values_at(const Basis& basis, const double* element) {
  return {element, static_cast<std::size_t>(points_of(basis))};
}

void store(const Values& values, double* element) { std::ranges::copy(values, element); }

Triple gradient(const Basis& basis, const Values& u) {
  return {differentiate(basis, u, 0, false), differentiate(basis, u, 1, false),
          differentiate(basis, u, 2, false)};
}

Values weak_divergence(const Basis& basis, const Triple& flux) {
  return differentiate(basis, flux[0], 0, true) + differentiate(basis, flux[1], 1, true) +
         differentiate(basis, flux[2], 2, true);
}

Values matrix_along(int direction, std::span<const double> matrix, int rows, const Values& values,
                    std::array<int, 3>& box) {
  const int columns = std::exchange(box[direction], rows);
  const int stride = std::array{1, box[0], box[0] * box[1]}[direction];
  Values result(values.size() / columns * rows);
  for (int point = 0; point < static_cast<int>(result.size()); ++point) {
    const int first = point % stride + point / stride / rows * stride * columns;
    for (int l = 0; l < columns; ++l)
      result[point] += matrix[point / stride % rows + rows * l] * values[first + l * stride];
  }
  return result;
}

Values interpolated(const Interpolation& interpolation, const Values& at_nodes) {
  const int lx = interpolation.lx;
  const auto lines = static_cast<int>(at_nodes.size()) / lx;
  std::array box{lx, std::min(lx, lines), std::max(1, lines / lx)};
  Values values = at_nodes;
  for (int direction = 0; direction < 3 && box[direction] > 1; ++direction)
    values = matrix_along(direction, interpolation.matrix, interpolation.lxd, values, box);
  return values;
}

Values restricted(const Interpolation& interpolation, const Values& at_points) {
  Interpolation transposed{.lx = interpolation.lxd, .lxd = interpolation.lx};
  for (int q = 0; q < interpolation.lxd; ++q) {
    for (int l = 0; l < interpolation.lx; ++l) transposed.matrix.push_back(interpolation.at(q, l));
  }
  return interpolated(transposed, at_points);
}

Triple reference_coordinates(const Basis& basis) { return spread(basis, basis.nodes); }

Values volume_weights(const Basis& basis) {
  const Triple weights = spread(basis, basis.weights);
  return weights[0] * weights[1] * weights[2];
}

Values inner(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Triple cross(const Triple& a, const Triple& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace semtune::core
