#include "adapters/neko/mock/plain_loops.hpp"

#include "kinds/element/basis.hpp"
#include "kinds/fdm/kind.hpp"

namespace mock_neko {
namespace {

std::gslice inside(std::size_t lx, std::size_t elements) {
  const std::size_t n = lx + 2;
  return {1 + n + n * n, {elements, lx, lx, lx}, {n * n * n, n * n, n, 1}};
}

}  // namespace

Values transposed(const Values& matrix, std::size_t rows) {
  return matrix[std::gslice(0, {rows, matrix.size() / rows}, {1, rows})];
}

Values interpolation(int lx, PointRule to, int lxd) {
  const Interpolation made =
      make_interpolation(make_basis(PointRule::gll, lx).nodes, make_basis(to, lxd).nodes);
  return {made.matrix.data(), made.matrix.size()};
}

Values tensor_product(const std::array<Values, 3>& matrices, int rows, const Values& u) {
  const int columns = static_cast<int>(matrices[0].size()) / rows;
  const std::size_t elements = u.size() / cubed(columns);
  Values v(elements * cubed(rows));
  for (std::size_t e = 0; e < elements; ++e) {
    Values values = u[std::slice(e * cubed(columns), cubed(columns), 1)];
    std::array<int, 3> box{columns, columns, columns};
    for (int direction = 0; direction < 3; ++direction) {
      const Values& matrix = matrices.at(direction);
      values = matrix_along(direction, {&matrix[0], matrix.size()}, rows, values, box);
    }
    v[std::slice(e * cubed(rows), cubed(rows), 1)] = values;
  }
  return v;
}

std::vector<Values> on_elements(const Reference& reference, const Basis& basis, int elements,
                                std::vector<Values> outputs, const std::vector<Values>& inputs) {
  for (int e = 0; e < elements; ++e) {
    std::vector<double*> out(outputs.size());
    std::vector<const double*> in(inputs.size());
    const auto part_of = [&](auto& array) { return &array[array.size() / elements * e]; };
    std::ranges::transform(outputs, out.begin(), part_of);
    std::ranges::transform(inputs, in.begin(), part_of);
    reference(basis, out, in);
  }
  return outputs;
}

Values fdm(int lx, const Values& r, const Values& s, const Values& d) {
  return on_elements(reference::fdm, make_basis(PointRule::gll, lx),
                     static_cast<int>(r.size() / cubed(lx)), {r}, {r, s, d})[0];
}

Values extended(int lx, const Values& u) {
  const std::size_t elements = u.size() / cubed(lx);
  Values larger(elements * cubed(lx + 2));
  larger[inside(lx, elements)] = u;
  return larger;
}

Values stripped(int lx, const Values& u) { return u[inside(lx, u.size() / cubed(lx + 2))]; }

void extrude(int lx, Values& a, int layer, double keep, const Values& b, int from, double take) {
  const std::size_t n = lx;
  const std::array<std::size_t, 3> strides{1, n, n * n};
  for (int normal = 0; normal < 3; ++normal) {
    const std::size_t across = strides.at((normal + 1) % 3);
    const std::size_t along = strides.at((normal + 2) % 3);
    for (const bool is_far : {false, true}) {
      const auto face = [&](int depth) {
        return std::gslice(across + along + strides.at(normal) * (is_far ? lx - 1 - depth : depth),
                           {a.size() / cubed(lx), n - 2, n - 2}, {cubed(lx), across, along});
      };
      a[face(layer)] = Values(keep * Values(a[face(layer)]) + take * Values(b[face(from)]));
    }
  }
}

double combined(int op, double a, double b) {
  if (op == sum) return a + b;
  if (op == product) return a * b;
  return op == minimum ? std::min(a, b) : std::max(a, b);
}

Values products(const Values& w, const std::vector<Values>& vectors) {
  Values sums(vectors.size());
  for (std::size_t k = 0; k < vectors.size(); ++k) sums[k] = (w * vectors[k]).sum();
  return sums;
}

}  // namespace mock_neko
