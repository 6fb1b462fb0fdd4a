#include "kinds/element/basis.hpp"

#include <vector>

#include "kinds/element/extended.hpp"
#include "kinds/element/fit.hpp"

namespace semtune::core {
namespace {

// Holds the values of two Legendre polynomials at one point.
struct Legendre {
  Extended value, previous;  // of degrees n and n - 1
};

Legendre legendre(int n, Extended x) {
  Legendre p{.value = x, .previous = 1};
  for (int m = 2; m <= n; ++m)
    p = {((2 * m - 1) * x * p.value - (m - 1) * p.previous) / m, p.value};
  return p;
}

Extended legendre_slope(int n, Extended x) {
  const Legendre p = legendre(n, x);
  return n * (p.previous - x * p.value) / (1 - x * x);
}

// This uses Taylor's series, for an angle up to pi/2, since the maths libraries differ in the last
// bit.
Extended cosine(Extended angle) {
  const Quadruple square = angle.exactly() * angle.exactly();
  Quadruple sum = 1;
  for (int n = 34; n > 0; n -= 2) sum = 1 - sum * square / (n * (n - 1));
  return sum;
}

// Finds node i of the lower half, by Newton's method from the matching Chebyshev node.
Extended lower_node(PointRule rule, int lx, int i) {
  const Extended pi = 0xc90fdaa22168c235p-62L;
  constexpr int steps = 12;  // each doubles the digits
  const bool gll = rule == PointRule::gll;
  Extended x = gll ? -cosine(pi * i / (lx - 1)) : -cosine(pi * (i + 0.75) / (lx + 0.5));
  for (int step = 0; step < steps; ++step) {
    const Legendre p = legendre(gll ? lx - 1 : lx, x);
    const Extended next =
        x - (gll ? (x * p.value - p.previous) / (lx * p.value) : p.value / legendre_slope(lx, x));
    if (next.exactly() == x.exactly()) break;
    x = next;
  }
  return x;
}

Extended diagonal(PointRule rule, int lx, int i, Extended x) {
  if (rule == PointRule::gauss) return x / (1 - x * x);
  return i == 0 || i == lx - 1 ? x * lx * (lx - 1) / 4 : 0;
}

}  // namespace

Basis make_basis(PointRule rule, int lx) {
  check_lx(lx);
  std::vector<Extended> x(lx, 0);
  for (int i = 0; i < lx / 2; ++i) {
    x[i] = lower_node(rule, lx, i);
    x[lx - 1 - i] = -x[i];
  }

  // The slope, at each node, of the polynomial whose roots the nodes are, up to a factor.
  std::vector<Extended> slope(lx, 0);
  Basis basis{.name = name_of(rule)};
  for (int i = 0; i < lx; ++i) {
    const bool gll = rule == PointRule::gll;
    slope[i] = gll ? legendre(lx - 1, x[i]).value : legendre_slope(lx, x[i]);
    const Extended factor = gll ? lx * (lx - 1) : 1 - x[i] * x[i];
    basis.nodes.push_back(static_cast<double>(x[i]));
    basis.weights.push_back(static_cast<double>(2 / (factor * slope[i] * slope[i])));
  }
  for (int l = 0; l < lx; ++l) {
    for (int i = 0; i < lx; ++i) {
      basis.derivative.push_back(static_cast<double>(
          i == l ? diagonal(rule, lx, i, x[i]) : slope[i] / (slope[l] * (x[i] - x[l]))));
    }
  }
  return basis;
}

Basis own_basis(int lx, const double* derivative, const double* weights, const double* nodes) {
  check_lx(lx);
  const auto copy = [](const double* values, int count, std::string_view what) {
    if (!std::all_of(values, values + count, [](double value) { return std::isfinite(value); })) {
      fail(SEMTUNE_BAD_ARGUMENT, "the basis has a value that is not finite in its {}", what);
    }
    return std::vector(values, values + count);
  };
  Basis own{.name = HashedTable::callers_own,
            .derivative = copy(derivative, lx * lx, "derivative matrix"),
            .weights = copy(weights, lx, "weights"),
            .nodes = copy(nodes, nodes != nullptr ? lx : 0, "nodes")};
  check_derivative(own);
  return own;
}

Interpolation make_interpolation(const std::vector<double>& nodes,
                                 const std::vector<double>& points) {
  Interpolation result{.lx = static_cast<int>(nodes.size()),
                       .lxd = static_cast<int>(points.size())};
  for (int l = 0; l < result.lx; ++l) {
    if (std::ranges::count(nodes, nodes[l]) > 1)
      fail(SEMTUNE_BAD_ARGUMENT, "the basis has the node {} twice, so nothing can be interpolated",
           nodes[l]);
    Quadruple below = 1;
    for (int m = 0; m < result.lx; ++m) below *= m == l ? 1 : Quadruple{nodes[l]} - nodes[m];
    for (const double point : points) {
      Quadruple above = 1;
      for (int m = 0; m < result.lx; ++m) above *= m == l ? 1 : Quadruple{point} - nodes[m];
      result.matrix.push_back(static_cast<double>(above / below));
    }
  }
  return result;
}

Interpolation own_interpolation(int lx, int lxd, const double* matrix) {
  check_lx(lx);
  check_lx(lxd, "lxd");
  Interpolation result{.lx = lx, .lxd = lxd, .matrix = {matrix, matrix + lx * lxd}};
  if (!std::ranges::all_of(result.matrix, [](double value) { return std::isfinite(value); }))
    fail(SEMTUNE_BAD_ARGUMENT, "the interpolation matrix has a value that is not finite");
  return result;
}

std::vector<double> interpolated_slopes(const Basis& points, const Interpolation& interpolation) {
  std::vector<double> slopes;
  for (int l = 0; l < interpolation.lx; ++l) {
    for (int q = 0; q < points.lx(); ++q) {
      Quadruple sum = 0;
      for (int m = 0; m < points.lx(); ++m)
        sum += Quadruple{points.d(q, m)} * interpolation.at(m, l);
      slopes.push_back(static_cast<double>(sum));
    }
  }
  return slopes;
}

}  // namespace semtune::core
