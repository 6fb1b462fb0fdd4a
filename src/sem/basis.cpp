#include "sem/basis.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include "model/problem.hpp"

namespace semtune::core {
namespace {

using Wide = long double;

struct Legendre {
  Wide value, previous;  // of degrees n and n - 1
};

Legendre legendre(int n, Wide x) {
  Legendre p{.value = x, .previous = 1};
  for (int m = 2; m <= n; ++m)
    p = {((2 * m - 1) * x * p.value - (m - 1) * p.previous) / m, p.value};
  return p;
}

Wide legendre_slope(int n, Wide x) {
  const Legendre p = legendre(n, x);
  return n * (p.previous - x * p.value) / (1 - x * x);
}

// Node i of the lower half, by Newton's method from the matching Chebyshev node.
Wide lower_node(BasisKind kind, int lx, int i) {
  constexpr Wide pi = std::numbers::pi_v<Wide>;
  constexpr int steps = 12;  // each doubles the digits
  const bool gll = kind == BasisKind::gll;
  Wide x = gll ? -std::cos(pi * i / (lx - 1)) : -std::cos(pi * (i + 0.75L) / (lx + 0.5L));
  for (int step = 0; step < steps; ++step) {
    if (gll) {
      const Legendre p = legendre(lx - 1, x);
      x -= (x * p.value - p.previous) / (lx * p.value);
    } else {
      x -= legendre(lx, x).value / legendre_slope(lx, x);
    }
  }
  return x;
}

Wide diagonal(BasisKind kind, int lx, int i, Wide x) {
  if (kind == BasisKind::gauss) return x / (1 - x * x);
  return i == 0 || i == lx - 1 ? x * lx * (lx - 1) / 4 : 0;
}

}  // namespace

Basis make_basis(BasisKind kind, int lx) {
  check_lx(lx);
  std::vector<Wide> x(lx);
  for (int i = 0; i < lx / 2; ++i) {
    x[i] = lower_node(kind, lx, i);
    x[lx - 1 - i] = -x[i];
  }

  // The slope, at each node, of the polynomial whose roots the nodes are, up to a factor.
  std::vector<Wide> slope(lx);
  Basis basis{.name = name_of(kind)};
  for (int i = 0; i < lx; ++i) {
    const bool gll = kind == BasisKind::gll;
    slope[i] = gll ? legendre(lx - 1, x[i]).value : legendre_slope(lx, x[i]);
    const Wide factor = gll ? lx * (lx - 1) : 1 - x[i] * x[i];
    basis.nodes.push_back(static_cast<double>(x[i]));
    basis.weights.push_back(static_cast<double>(2 / (factor * slope[i] * slope[i])));
  }
  for (int l = 0; l < lx; ++l) {
    for (int i = 0; i < lx; ++i) {
      basis.derivative.push_back(static_cast<double>(
          i == l ? diagonal(kind, lx, i, x[i]) : slope[i] / (slope[l] * (x[i] - x[l]))));
    }
  }
  return basis;
}

}  // namespace semtune::core
